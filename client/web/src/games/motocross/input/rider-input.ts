// A rider's input: steering, throttle, brake and lean.
import { clamp, sum } from "../../../maths";
import type { Controls } from "../../../netcode/input-codec";

export interface RiderInput {
  /** From -1, left, to 1, right. */
  steer: number;
  /** From 0 to 1. */
  throttle: number;
  brake: number;
  /** From -1, back, to 1, forward. */
  lean: number;
}

export const NO_INPUT: RiderInput = { steer: 0, throttle: 0, brake: 0, lean: 0 };

/** Several devices at once, so that nobody has to choose one. */
export function together(inputs: RiderInput[]): RiderInput {
  const axis = (name: keyof RiderInput) => clamp(sum(inputs.map((input) => input[name])), -1, 1);
  return {
    steer: axis("steer"),
    throttle: axis("throttle"),
    brake: axis("brake"),
    lean: axis("lean"),
  };
}

/** A grip as it travels. */
export function controls({ steer, throttle, brake, lean }: RiderInput): Controls {
  const byte = (value: number) => Math.round(value * 127);
  return [byte(steer), byte(throttle), byte(brake), byte(lean)];
}

/** A stick's axis, still about its middle and finer near it. */
export function stick(value: number, deadZone: number): number {
  return Math.sign(value) * clamp((Math.abs(value) - deadZone) / (1 - deadZone), 0, 1) ** 1.4;
}
