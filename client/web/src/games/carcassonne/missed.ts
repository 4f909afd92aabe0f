// Finds the better moves that the review of a game has for a step or for a seat.
import type { Move } from "../../generated/carcassonne";
import type { Remark, Seat, Seq } from "../../generated/protocol";
import type { Step } from "./timeline";

export type Remarks = ReadonlyMap<Seq, Remark>;

/**
 * The move that was `made`, and one with `tile` that is `better` by `points`. The server's moves
 * have none.
 */
export function missedAt({ seq, action }: Step, remarks: Remarks) {
  const missed = remarks.get(seq)?.missed;
  if (!missed || action.type !== "placed" || action.timeout) return null;
  const better = missed.command as Move;
  return { made: action, better, tile: better.tile ?? action.tile, points: missed.points };
}

export type Missed = NonNullable<ReturnType<typeof missedAt>>;

/** The index of the step at which `seat` missed the most points. */
export function bestMissed(steps: Step[], remarks: Remarks, seat: Seat): number | null {
  const points = steps.map((step) => {
    const missed = missedAt(step, remarks);
    return missed?.made.seat === seat ? missed.points : 0;
  });
  const most = Math.max(0, ...points);
  return most > 0 ? points.indexOf(most) : null;
}
