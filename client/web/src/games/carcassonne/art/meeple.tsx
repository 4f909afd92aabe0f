// Draws a follower or another piece. It wears its seat's number, for those who cannot go by colour.
import type { Follower, Piece, Tile } from "../../../generated/carcassonne";
import type { Seat } from "../../../generated/protocol";
import { seatColours } from "../../../widgets/seat";
import { origin } from "./geometry";
import { spot } from "./survey";

/** Each piece's outline about the origin, and the baseline of its number. */
const SHAPES: Record<Piece, { body: string; baseline: number }> = {
  // A townsman in a cloak.
  follower: {
    body: "M0-16a5.6 5.6 0 0 1 3.9 9.6C9-5.5 13.5-3 13.5 0c0 2.6-3.5 2.8-6 2.8L12 14H3L0 10L-3 14h-9L-7.5 2.8c-2.5 0-6-.2-6-2.8c0-3 4.5-5.5 9.6-6.4A5.6 5.6 0 0 1 0-16z",
    baseline: 7,
  },
  // A larger one, with both fists raised.
  big: {
    body: "M0-20a6.4 6.4 0 0 1 4.6 10.9L12-8v-6a3.8 3.8 0 1 1 7 0v8q0 6-9 7.5L15 18H4L0 12L-4 18h-11L-10 1.5Q-19 0-19-6v-8a3.8 3.8 0 1 1 7 0v6l7.4-1.1A6.4 6.4 0 0 1 0-20z",
    baseline: 7,
  },
  // A long robe and a mitre.
  abbot: {
    body: "M0-21q7.5 5 5.5 11l-2 3.5Q9-4 9.5 3L12.5 15h-25L-9.5 3Q-9-4-3.5-6.5l-2-3.5Q-7.5-16 0-21z",
    baseline: 10,
  },
  // A claw hammer.
  builder: {
    body: "M-16-15h5.5v2h12q11 0 15.5 12q-5.5-3.5-10-2V2H3l.8 15h-7.6L-3 2h-7.5v2H-16z",
    baseline: -0.5,
  },
  pig: {
    body: "M-4-9h8l5-4l1.5 6q2 1.5 2.5 3.5h4v6.5h-4.5q-1.5 2.5-3.5 3.5V12H3.5V8h-8v4H-10V6q-4-2.5-4-7.5l-3-4l4 .5q3-4 9-4z",
    baseline: 4.5,
  },
};

interface Props extends Follower {
  seat: Seat;
  tile: Tile;
  x: number;
  y: number;
  rot: number;
}

export function Meeple(props: Props) {
  const { piece = "follower" } = props;
  const { body, baseline } = SHAPES[piece];
  const { fill, ink } = seatColours(props.seat);
  const [left, top] = origin(props);
  const [x, y] = spot(props.tile, props.rot, props);
  // A farmer lies down, as on the table.
  const lying = props.kind === "field" && piece !== "pig";
  return (
    <g
      class="meeple"
      data-piece={piece}
      style={{ transform: `translate(${left + x}px,${top + y}px) scale(var(--piece,1.15))` }}
    >
      <g transform={lying ? "rotate(-90)" : undefined} stroke-linejoin="round">
        <path d={body} stroke="#0008" stroke-width="5" />
        <path d={body} fill={fill} stroke="#fff" stroke-width="3" paint-order="stroke" />
      </g>
      <text
        x={lying ? 1.5 : 0}
        y={lying ? 5 : baseline}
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

/** A piece's outline by itself, on a spot that takes no ordinary follower. */
export function PieceSign({ piece, x, y }: { piece: Piece; x: number; y: number }) {
  const transform = `translate(${x} ${y + 0.5}) scale(.36)`;
  return <path class="piece-sign" d={SHAPES[piece].body} transform={transform} />;
}

export function MeepleIcon({ seat, piece = "follower" }: { seat: Seat; piece?: Piece }) {
  const box = piece === "follower" ? "-16 -18 32 34" : "-20 -22 40 42";
  return (
    <svg class="meeple-icon" data-piece={piece} viewBox={box} aria-hidden="true">
      <path
        d={SHAPES[piece].body}
        fill={seatColours(seat).fill}
        stroke="currentColor"
        stroke-width="1.5"
      />
    </svg>
  );
}
