// The starting gate: a bar before each place on the grid, until the start.
import { plus } from "../../../maths";
import { onGround, type Track } from "../track";
import type { Shape } from "./painter";

/** From the middle of a bike to its bar. */
const BAR_M = 1.3;

export function gate(track: Track, riders: number): Shape[] {
  const { gate, width_m } = track.details;
  const slotM = width_m / gate.per_row;
  const slots = Math.ceil(riders / gate.per_row) * gate.per_row;
  return Array.from({ length: slots }, (_, slot) => {
    const alongM = gate.along_m + BAR_M - Math.floor(slot / gate.per_row) * gate.row_gap_m;
    const at = (share: number, heightM: number) =>
      plus(onGround(track, alongM, ((slot % gate.per_row) + share) * slotM - width_m / 2), [
        0,
        0,
        heightM,
      ]);
    const bar = [at(0.08, 0), at(0.08, 0.5), at(0.92, 0.5), at(0.92, 0)];
    return {
      centre: at(0.5, 0),
      radiusM: slotM,
      behindM: 0,
      draw: (painter) => painter.line(bar, 0.07, "#ffd21f"),
    };
  });
}
