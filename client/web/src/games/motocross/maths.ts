import { clamp, mix } from "../../motion/geometry";

export const TAU = 2 * Math.PI;

/** Rises gently from 0 at `from` to 1 at `to`. */
export function smoothstep(value: number, from: number, to: number): number {
  const share = clamp((value - from) / (to - from), 0, 1);
  return share * share * (3 - 2 * share);
}

/** Moves towards `goal` for `seconds`, by two thirds of the way in each `lagS`, at any frame rate. */
export function ease(value: number, goal: number, seconds: number, lagS: number): number {
  return mix(goal, value, Math.exp(-seconds / lagS));
}

/** Moves towards `goal` by `step` at most. */
export function approach(value: number, goal: number, step: number): number {
  return value + clamp(goal - value, -step, step);
}

export function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
