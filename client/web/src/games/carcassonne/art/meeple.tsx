// Draws a follower. It wears its seat's number, for those who cannot go by colour.
import type { Follower, Tile } from "../../../generated/carcassonne";
import type { Seat } from "../../../generated/protocol";
import { seatColours } from "../../../widgets/seat";
import { origin } from "./geometry";
import { spot } from "./survey";

/** A townsman in a cloak, about the origin. */
const BODY =
  "M0-16a5.6 5.6 0 0 1 3.9 9.6C9-5.5 13.5-3 13.5 0c0 2.6-3.5 2.8-6 2.8L12 14H3L0 10L-3 14h-9L-7.5 2.8c-2.5 0-6-.2-6-2.8c0-3 4.5-5.5 9.6-6.4A5.6 5.6 0 0 1 0-16z";

interface Props extends Follower {
  seat: Seat;
  tile: Tile;
  x: number;
  y: number;
  rot: number;
}

export function Meeple(props: Props) {
  const { fill, ink } = seatColours(props.seat);
  const [left, top] = origin(props);
  const [x, y] = spot(props.tile, props.rot, props);
  // A farmer lies down, as on the table.
  const lying = props.kind === "field";
  return (
    <g
      class="meeple"
      style={{ transform: `translate(${left + x}px,${top + y}px) scale(var(--piece,1.15))` }}
    >
      <g transform={lying ? "rotate(-90)" : undefined} stroke-linejoin="round">
        <path d={BODY} stroke="#0008" stroke-width="5" />
        <path d={BODY} fill={fill} stroke="#fff" stroke-width="3" paint-order="stroke" />
      </g>
      <text
        x={lying ? 1.5 : 0}
        y={lying ? 5 : 7}
        fill={ink}
        font-size="14"
        font-weight="700"
        text-anchor="middle"
      >
        {props.seat + 1}
      </text>
    </g>
  );
}

export function MeepleIcon({ seat }: { seat: Seat }) {
  return (
    <svg class="meeple-icon" viewBox="-16 -18 32 34" aria-hidden="true">
      <path d={BODY} fill={seatColours(seat).fill} stroke="currentColor" stroke-width="1.5" />
    </svg>
  );
}
