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

/** A position, and yaw, pitch and roll. */
export interface Placement {
  position: Triple;
  angles: Triple;
}

/** Where an entity is, so many seconds after its contract began. */
export type Motion = (ageS: number) => Placement;
