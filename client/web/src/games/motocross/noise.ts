// Seeded noise and random numbers, so that a track looks the same to everyone.
import { mix, smoothstep } from "../../maths";

/** A number from 0 to 1 for each pair of integers. */
export function hash(x: number, y: number): number {
  let bits = Math.imul(x, 0x27d4eb2d) ^ Math.imul(y + 0x3c6e, 0x165667b1);
  bits = Math.imul(bits ^ (bits >>> 15), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

export type Dice = (least: number, most: number) => number;

export function dice(seed: number): Dice {
  let throws = 0;
  return (least, most) => mix(least, most, hash(seed, throws++));
}

/** Smooth noise from 0 to 1, with bumps about 1 apart, that repeats after `period`. */
export function noise(x: number, y: number, period = 1 << 16): number {
  const [west, south] = [Math.floor(x), Math.floor(y)];
  const east = smoothstep(x - west, 0, 1);
  const north = smoothstep(y - south, 0, 1);
  const at = (dx: number, dy: number) => hash((west + dx) % period, (south + dy) % period);
  return mix(mix(at(0, 0), at(1, 0), east), mix(at(0, 1), at(1, 1), east), north);
}
