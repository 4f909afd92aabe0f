import type { Pose } from "../../motion/forecast";

const STATES = ["riding", "crashed", "ghost"] as const;

/** What a pose's `looks` mean for a bike. */
export interface Looks {
  /** How far the springs are compressed, from 0 to 1. */
  front: number;
  rear: number;
  /** The handlebar's angle, positive to the right. */
  bar: number;
  /** From -1, back, to 1, forward. */
  lean: number;
  /** A ghost has just been put back, and others ride through it. */
  state: (typeof STATES)[number];
}

export function readLooks({ looks: [front, rear, bar, lean, state] }: Pose): Looks {
  return {
    front: front / 127,
    rear: rear / 127,
    bar: bar / 100,
    lean: lean / 127,
    state: STATES[state] ?? "riding",
  };
}
