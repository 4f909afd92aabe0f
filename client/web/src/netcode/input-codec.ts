// Encodes inputs for the wire, as four axes or as standing orders.
import { clamp } from "../maths";

export interface InputCodec<C> {
  /** What a seat does when nothing has been heard from it. */
  none: C;
  /** Whether an input that repeats the last need not be sent. */
  standing: boolean;
  /** An input as the server will read it. */
  tidy(input: C): C;
  /** All of an input, or what differs from `later`, and four bits that say which. */
  write(input: C, later?: C): { bits: number; bytes: readonly number[] };
}

/** Four whole numbers from -127 to 127, whose meaning is the game's. */
export type Controls = readonly [number, number, number, number];

export const AXES: InputCodec<Controls> = {
  none: [0, 0, 0, 0],
  standing: false,
  tidy(controls) {
    const axis = (at: 0 | 1 | 2 | 3) => clamp(Math.round(controls[at]), -127, 127) || 0;
    return [axis(0), axis(1), axis(2), axis(3)];
  },
  write(controls, later) {
    const changed = ([0, 1, 2, 3] as const).filter((at) => controls[at] !== later?.[at]);
    const bits = changed.reduce((bits: number, at) => bits | (1 << at), 0);
    return { bits, bytes: changed.map((at) => controls[at]) };
  },
};

/** All that a seat wants done, in at most 60 bytes whose meaning is the game's. */
export type Orders = readonly number[];

export const ORDERS: InputCodec<Orders> = {
  none: [],
  standing: true,
  tidy: (orders) => orders.slice(0, 60),
  write: (orders, later) =>
    String(orders) === String(later)
      ? { bits: 0, bytes: [] }
      : { bits: 1, bytes: [orders.length, ...orders] },
};
