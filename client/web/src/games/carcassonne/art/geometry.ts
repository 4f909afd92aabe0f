// Positions and curves on a tile: a square of `SIZE` units, with y growing downwards.
import type { Cell, Point } from "../../../generated/carcassonne";

export const SIZE = 100;

export type Xy = readonly [x: number, y: number];
/** A cubic Bézier curve. */
export type Curve = readonly [Xy, Xy, Xy, Xy];

export const CENTRE: Xy = [50, 50];
export const EDGES: readonly Point[] = ["N", "E", "S", "W"];
const HALF_EDGES: readonly Point[] = ["NNW", "NNE", "ENE", "ESE", "SSE", "SSW", "WSW", "WNW"];

/** The top left corner of a cell on the board, where the rules count y upwards. */
export function origin({ x, y }: Cell): Xy {
  return [x * SIZE, -y * SIZE];
}

/** Turns a position clockwise about the tile's centre. */
export function turn(position: Xy, quarters: number): Xy {
  let [x, y] = position;
  for (let left = quarters & 3; left > 0; left--) [x, y] = [SIZE - y, x];
  return [x, y];
}

export function turnCurve([a, b, c, d]: Curve, quarters: number): Curve {
  return [turn(a, quarters), turn(b, quarters), turn(c, quarters), turn(d, quarters)];
}

/** The name of an edge or a half-edge after the tile is turned clockwise. */
export function turnPoint(point: Point, quarters: number): Point {
  const cycle = EDGES.includes(point) ? EDGES : HALF_EDGES;
  const steps = ((quarters & 3) * cycle.length) / 4;
  return cycle[(cycle.indexOf(point) + steps) % cycle.length] ?? point;
}

/** A position just inside the middle of an edge or a half-edge. */
export function inside(point: Point): Xy {
  if (EDGES.includes(point)) return turn([50, 2], EDGES.indexOf(point));
  const half = HALF_EDGES.indexOf(point);
  return turn([half % 2 === 0 ? 30 : 70, 2], half >> 1);
}

export function along([a, b, c, d]: Curve, t: number): Xy {
  const s = 1 - t;
  const mix = (i: 0 | 1) => s ** 3 * a[i] + 3 * s * t * (s * b[i] + t * c[i]) + t ** 3 * d[i];
  return [mix(0), mix(1)];
}

/** Positions at even steps along a curve, with both of its ends. */
export function samples(curve: Curve, steps: number): Xy[] {
  return Array.from({ length: steps + 1 }, (_, i) => along(curve, i / steps));
}
