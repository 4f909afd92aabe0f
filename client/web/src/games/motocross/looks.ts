// Decodes what a pose's `looks` mean for a bike.
import type { Pose } from "../../netcode/extrapolation";

const STATES = ["riding", "crashed", "ghost"] as const;

export function readLooks({ looks: [front, rear, bar, lean, state] }: Pose) {
  return {
    /** How far the springs are compressed, from 0 to 1. */
    front: front / 127,
    rear: rear / 127,
    /** The handlebar's angle, positive to the right. */
    bar: bar / 100,
    /** From -1, back, to 1, forward. */
    lean: lean / 127,
    /** A ghost has just been put back, and others ride through it. */
    state: STATES[state] ?? "riding",
  };
}
