// Draws the track from above, with north up.
import { useMemo } from "preact/hooks";
import type { Seat } from "../../../generated/protocol";
import type { Pose } from "../../../netcode/extrapolation";
import { seatColours } from "../../../widgets/seat";
import type { Track } from "../track";

/** The map's longer side, and the room round it, in its own units. */
const SIDE = 100;
const MARGIN = 8;

interface Props {
  track: Track;
  poses: ReadonlyMap<Seat, Pose>;
  subject: Seat;
}

export function Minimap({ track, poses, subject }: Props) {
  const { box, outline, finish, place } = useMemo(() => chart(track), [track]);
  const subjectLast = [...poses].sort(([a], [b]) => Number(a === subject) - Number(b === subject));
  return (
    <svg class="minimap" viewBox={box} role="img" aria-label="Map of the track">
      <path class="verge" d={outline} />
      <path class="dirt" d={outline} />
      <path class="finish" d={finish} />
      {subjectLast.map(([seat, { position, yaw }]) => (
        <g
          key={seat}
          class="dot"
          fill={seatColours(seat).fill}
          transform={`translate(${place(position)})`}
        >
          {seat === subject ? (
            <path d="M7 0L-5 5l2-5-2-5z" transform={`rotate(${(-yaw * 180) / Math.PI})`} />
          ) : (
            <>
              <circle r="4.8" />
              <text fill={seatColours(seat).ink}>{seat + 1}</text>
            </>
          )}
        </g>
      ))}
    </svg>
  );
}

function chart({ course }: Track) {
  const [xs, ys] = [course.path.map(([x]) => x), course.path.map(([, y]) => y)];
  const [west, north] = [Math.min(...xs), Math.max(...ys)];
  const [width, depth] = [Math.max(...xs) - west, north - Math.min(...ys)];
  const scale = SIDE / Math.max(width, depth);
  const place = ([x = 0, y = 0]: readonly number[]) =>
    `${((x - west) * scale).toFixed(1)} ${((north - y) * scale).toFixed(1)}`;
  const points = Array.from({ length: 240 }, (_, at) => course.place((at / 240) * course.lengthM));
  return {
    place,
    box: `${-MARGIN} ${-MARGIN} ${width * scale + 2 * MARGIN} ${depth * scale + 2 * MARGIN}`,
    outline: `M${points.map(place).join("L")}z`,
    finish: `M${place(course.place(0, 4.5 / scale))}L${place(course.place(0, -4.5 / scale))}`,
  };
}
