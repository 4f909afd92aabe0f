// The colours, badges and names of seats.
import type { MatchInfo, Seat } from "../generated/protocol";
import { PlayerName } from "./player-name";

// After Okabe and Ito's palette for colour-blind readers, less its green, which is the meadow's.
const COLOURS = [
  { fill: "#0066b3", ink: "#fff" },
  { fill: "#cf4a00", ink: "#fff" },
  { fill: "#f5e642", ink: "#222" },
  { fill: "#23211f", ink: "#fff" },
  { fill: "#e59bc4", ink: "#222" },
  { fill: "#8fd3fa", ink: "#222" },
] as const;

export function seatColours(seat: Seat): { fill: string; ink: string } {
  return COLOURS[seat % COLOURS.length] ?? COLOURS[0];
}

/** A seat's colour, always with its number. */
export function SeatBadge({ seat }: { seat: Seat }) {
  const { fill, ink } = seatColours(seat);
  return (
    <span class="seat-badge" style={{ background: fill, color: ink }} title={`Seat ${seat + 1}`}>
      {seat + 1}
    </span>
  );
}

export function SeatName({ info, seat }: { info: MatchInfo; seat: Seat }) {
  const occupant = info.seats.find((it) => it.seat === seat);
  return (
    <span class="seat-name">
      <SeatBadge seat={seat} /> {occupant && <PlayerName inline player={occupant.player} />}
    </span>
  );
}
