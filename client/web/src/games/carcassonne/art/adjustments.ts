// What the edges of a tile do not say about its picture. Positions are those of the unturned tile.
import type { Point, Tile } from "../../../generated/carcassonne";
import { type Curve, turnCurve, type Xy } from "./geometry";

export interface Adjustment {
  /** A city's walls, clockwise, under any one of its edges. */
  walls?: Partial<Record<Point, Curve[]>>;
  /** A road's course, under any one of its edges. */
  roads?: Partial<Record<Point, Curve>>;
  /** Where along its wall the road from an edge ends, from 0 to 1, if not in the middle. */
  gates?: Partial<Record<Point, number>>;
  /** Ways from a crossing to a gate. They divide fields, but are no roads and take no piece. */
  lanes?: Curve[];
  river?: Curve[];
  /** The two ends of a bridge, on the road that it carries. */
  bridge?: readonly [Xy, Xy];
  cloister?: Xy;
  garden?: Xy;
  inn?: Xy;
  /** A house at which a road ends in the open. */
  farmhouse?: Xy;
  spring?: Xy;
  lake?: Xy;
}

/** The wall of a city on the north edge alone, turned to another edge by `quarters`. */
function cap(depth: number, quarters: number, inset = 38): Curve[] {
  const pull = depth / 0.75;
  // biome-ignore format: a curve on one row
  return [turnCurve([[100, 0], [100 - inset, pull], [inset, pull], [0, 0]], quarters)];
}

// biome-ignore format: a row for each curve
const NORTH_TO_CORNER: Curve[] = [
  [[100, 0], [68, 24], [70, 56], [100, 100]],
  [[100, 100], [56, 76], [18, 50], [0, 0]],
];

// biome-ignore format: a row for each curve
const NORTH_WEST_TO_CORNER: Curve[] = [
  [[100, 0], [56, 20], [66, 52], [100, 100]],
  [[100, 100], [52, 66], [20, 56], [0, 100]],
];

// biome-ignore format: a row for each curve
const ARCH_OVER_FIELD: Adjustment = { walls: {
  E: [[[0, 0], [28, 28], [72, 28], [100, 0]], [[100, 100], [74, 30], [26, 30], [0, 100]]],
  S: cap(22, 2),
} };

// biome-ignore format: a row for each tile
export const ADJUSTMENTS: Partial<Record<Tile, Adjustment>> = {
  EG: { garden: [32, 68] },
  HG: { garden: [24, 50], walls: { N: cap(26, 0), S: cap(26, 2) } },
  IG: { garden: [76, 50] },
  MG: { garden: [78, 50] },
  NG: { garden: [50, 78] },
  RG: { garden: [60, 82], walls: { N: [[[100, 100], [78, 42], [22, 42], [0, 100]]] } },
  UG: { garden: [28, 24] },
  VG: { garden: [74, 60] },

  RV01: { spring: [42, 50], river: [[[100, 50], [76, 50], [66, 60], [42, 50]]] },
  RV02: { walls: { N: cap(24, 0), S: cap(24, 2) } },
  RV03: { walls: { N: cap(24, 0) }, bridge: [[50, 38], [50, 62]] },
  RV04: {
    cloister: [50, 36],
    river: [[[100, 50], [76, 50], [80, 73], [50, 73]], [[50, 73], [20, 73], [24, 50], [0, 50]]],
    roads: { S: [[50, 100], [50, 80], [50, 60], [50, 36]] },
    bridge: [[50, 63], [50, 83]],
  },
  RV05: { bridge: [[36, 50], [64, 50]] },
  RV06: { river: [[[100, 50], [82, 50], [76, 38], [54, 48]], [[54, 48], [26, 62], [20, 50], [0, 50]]] },
  RV10: { garden: [74, 60] },
  RV11: { lake: [54, 50], river: [[[0, 50], [20, 50], [30, 50], [50, 50]]] },

  IC03: { garden: [41, 43], walls: { N: cap(21, 0), E: cap(21, 1), S: cap(21, 2), W: cap(21, 3) } },
  IC05: {
    walls: { N: cap(25, 0), S: cap(25, 2) },
    lanes: [[[50, 50], [50, 42], [50, 33], [50, 25]], [[50, 50], [50, 58], [50, 67], [50, 75]]],
  },
  IC07: { walls: { N: NORTH_TO_CORNER } },
  IC11: { inn: [73, 76] },
  IC12: { inn: [70, 72] },
  IC13: { inn: [84, 34], walls: { N: [[[100, 0], [52, 19], [19, 52], [0, 100]]] } },
  IC14: { inn: [80, 29] },
  IC15: { inn: [68, 29], garden: [28, 76] },
  IC16: { inn: [54, 49] },

  TB03: ARCH_OVER_FIELD,
  TB04: ARCH_OVER_FIELD,
  TB06: { walls: { E: cap(23, 1), S: cap(23, 2) } },
  TB07: { walls: { N: NORTH_WEST_TO_CORNER }, gates: { E: 0.52, S: 0.48 } },
  TB08: { garden: [79, 79], gates: { E: 0.36, S: 0.64 }, walls: { N: [[[100, 0], [64, 36], [36, 64], [0, 100]]] } },
  TB09: { walls: { S: cap(24, 2) }, gates: { E: 0.38 } },
  TB10: { walls: { S: cap(24, 2) }, gates: { E: 0.38 } },
  TB11: { garden: [76, 78] },
  TB12: { walls: { N: NORTH_WEST_TO_CORNER }, gates: { E: 0.52 } },
  TB14: { walls: {
    N: [[[100, 0], [53, 20], [20, 53], [0, 100]]],
    S: [[[0, 100], [50, 83], [83, 50], [100, 0]]],
  } },
  TB22: { walls: { N: NORTH_WEST_TO_CORNER }, gates: { S: 0.48 } },
  TB23: {
    walls: { N: cap(26, 0) },
    roads: { W: [[0, 50], [22, 50], [20, 60], [74, 60]] },
    bridge: [[38, 58.2], [62, 59.8]],
    farmhouse: [77, 59],
  },
  TB24: { bridge: [[35, 50], [65, 50]] },
};
