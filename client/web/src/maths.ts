// Number and vector helpers on plain tuples, in the form that the netcode uses.

export type Point = readonly [number, number];
export type Triple = readonly [number, number, number];

export const ZERO: Triple = [0, 0, 0];

export function clamp(value: number, least: number, most: number): number {
  return Math.min(Math.max(value, least), most);
}

/** The same angle within half a turn of zero. */
export function wrap(angle: number): number {
  return angle - 2 * Math.PI * Math.round(angle / (2 * Math.PI));
}

export function triple(at: (axis: 0 | 1 | 2) => number): Triple {
  return [at(0), at(1), at(2)];
}

/** `a + b * scale`. */
export function plus(a: Triple, b: Triple, scale = 1): Triple {
  return triple((axis) => a[axis] + b[axis] * scale);
}

export function minus(a: Triple, b: Triple): Triple {
  return plus(a, b, -1);
}

/** From `a` at share 0 to `b` at share 1. */
export function mix(a: number, b: number, share: number): number {
  return a + (b - a) * share;
}

/** From 0 at `least` to 1 at `most`, level at both ends. */
export function smoothstep(value: number, least: number, most: number): number {
  const share = clamp((value - least) / (most - least), 0, 1);
  return share * share * (3 - 2 * share);
}

/** A position, and yaw, pitch and roll. */
export interface Placement {
  position: Triple;
  angles: Triple;
}

/** Where an entity is, so many seconds after its contract began. */
export type Motion = (ageS: number) => Placement;

export const TAU = 2 * Math.PI;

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

/** A point moved by `scale` times a vector. */
export function moved([x, y]: Point, [east, north]: Point, scale = 1): Point {
  return [x + east * scale, y + north * scale];
}

export function distance(a: Point, b: Point): number {
  return Math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2);
}
