import { clamp, sum } from "../../../maths";
import type { Controls } from "../../../motion/steering";

/** What a rider does with the bike. */
export interface Grip {
  /** From -1, left, to 1, right. */
  steer: number;
  /** From 0 to 1. */
  throttle: number;
  brake: number;
  /** From -1, back, to 1, forward. */
  lean: number;
}

export const LOOSE: Grip = { steer: 0, throttle: 0, brake: 0, lean: 0 };

/** Several devices at once, so that nobody has to choose one. */
export function together(grips: Grip[]): Grip {
  const axis = (name: keyof Grip) => clamp(sum(grips.map((grip) => grip[name])), -1, 1);
  return {
    steer: axis("steer"),
    throttle: axis("throttle"),
    brake: axis("brake"),
    lean: axis("lean"),
  };
}

/** A grip as it travels. */
export function controls({ steer, throttle, brake, lean }: Grip): Controls {
  const byte = (value: number) => Math.round(value * 127);
  return [byte(steer), byte(throttle), byte(brake), byte(lean)];
}

/** A stick's axis, still about its middle and finer near it. */
export function stick(value: number, deadZone: number): number {
  return Math.sign(value) * clamp((Math.abs(value) - deadZone) / (1 - deadZone), 0, 1) ** 1.4;
}
