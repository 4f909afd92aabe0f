import type { Cell, LaidTile, PlacedFollower, Scoring } from "../../generated/carcassonne";
import { seatColours } from "../../widgets/seat";
import { origin, SIZE } from "./art/geometry";
import { Meeple } from "./art/meeple";
import { TileFace } from "./art/tile-face";
import { cellKey, sameCell } from "./draft";
import type { Scene } from "./timeline";

interface Props {
  scene: Scene;
  dead: Cell[];
  /** Scores to point out. */
  scored: Scoring[];
}

/** All that lies on the table. */
export function Board({ scene, dead, scored }: Props) {
  const latest = new Map(scene.board.map((laid) => [laid.seat, laid]));
  const standing = (follower: PlacedFollower) => {
    const laid = scene.board.find((it) => sameCell(it, follower));
    return laid && <Meeple key={cellKey(laid)} {...laid} {...follower} />;
  };
  // Those who have just scored are back in hand, but the score makes no sense without them.
  const gone = scored.filter(({ complete }) => complete).flatMap(({ followers }) => followers);
  return (
    <>
      <g class="tiles">
        {scene.board.map((laid) => (
          <TileFace key={cellKey(laid)} {...laid} />
        ))}
      </g>
      {dead.map((cell) => (
        <path key={cellKey(cell)} class="dead" d={`M${origin(cell)}m38 38l24 24m0-24l-24 24`}>
          <title>No tile that is left fits here</title>
        </path>
      ))}
      {scored.length > 0 && <path class="scored" d={scored.map(contour).join("")} />}
      {[...latest.values()].map((laid) => (
        <LastMove key={cellKey(laid)} {...laid} />
      ))}
      <g class="followers">{scene.followers.map(standing)}</g>
      <g class="gone">{gone.map(standing)}</g>
      {scored.map((scoring) => (
        <Points key={`${scoring.kind}${scoring.followers.map(cellKey)}`} {...scoring} />
      ))}
    </>
  );
}

function LastMove(laid: LaidTile) {
  if (laid.seat === null) return null;
  const d = `M${origin(laid)}m2 2h96v96h-96z`;
  return (
    <g class="last-move">
      <path d={d} stroke="#fff" stroke-width="7" />
      <path d={d} stroke={seatColours(laid.seat).fill} stroke-width="4" />
    </g>
  );
}

function Points({ points, seats, followers }: Scoring) {
  const winner = followers.find(({ seat }) => seats.includes(seat));
  if (!winner) return null;
  const [left, top] = origin(winner);
  const { fill, ink } = seatColours(winner.seat);
  return (
    <g class="points" transform={`translate(${left + SIZE / 2} ${top - 8})`}>
      <rect x="-36" y="-21" width="72" height="42" rx="21" fill={fill} />
      <text y="10" fill={ink} text-anchor="middle">
        +{points}
      </text>
    </g>
  );
}

/** The sides of the scored cells that face no other. */
function contour({ cells }: Scoring): string {
  const within = new Set(cells.map(cellKey));
  const sides = cells.flatMap(({ x, y }) => {
    const side = (dx: number, dy: number, line: string) =>
      within.has(cellKey({ x: x + dx, y: y + dy })) ? [] : `M${origin({ x, y })}${line}`;
    return [
      side(0, 1, "h100"),
      side(1, 0, "m100 0v100"),
      side(0, -1, "m0 100h100"),
      side(-1, 0, "v100"),
    ].flat();
  });
  return sides.join("");
}
