// Carcassonne's picture in the lobby.
import type { Tile } from "../../generated/carcassonne";
import { Meeple } from "./art/meeple";
import { TileFace } from "./art/tile-face";

/** Letters and rotations, in rows from the north, with edges that match. */
const ROWS = ["N2 M3 B0 A0", "N1 O0 U0 W2", "A3 W2 D2 U0"].map((row) => row.split(" "));

export function Cover() {
  const tiles = ROWS.flatMap((row, south) =>
    row.map((name, x) => ({ tile: name[0] as Tile, rot: Number(name[1]), x, y: -south })),
  );
  return (
    <svg viewBox="0 0 400 300" preserveAspectRatio="xMidYMid slice" aria-hidden="true">
      {tiles.map((laid) => (
        <TileFace key={`${laid.x},${laid.y}`} {...laid} />
      ))}
      <Meeple seat={0} tile="N" rot={1} x={0} y={-1} kind="city" at="N" />
      <Meeple seat={1} tile="U" rot={0} x={2} y={-1} kind="road" at="E" />
    </svg>
  );
}
