// A grid of heights, and the slope and surface at any point of it.
import { clamp, type Point, type Triple } from "../maths";

/** The most heights along one side. */
const SIDE = 2049;

/**
 * Heights on a square grid whose south-west corner is the origin; x is east, y north and z up. Each
 * cell is two flat triangles, split from its south-east corner to its north-west one.
 */
export class Terrain {
  readonly rows: number;

  /** `levels` are rows of `columns`, the southern first, in steps of `unitM` above `baseM`. */
  constructor(
    readonly columns: number,
    readonly cellM: number,
    private readonly baseM: number,
    private readonly unitM: number,
    private readonly levels: Uint16Array,
  ) {
    this.rows = levels.length / columns;
    if (![columns, this.rows].every((it) => Number.isInteger(it) && it >= 2 && it <= SIDE)) {
      throw new Error(`terrain is a grid with sides of 2 to ${SIDE}`);
    }
    if (![cellM, baseM, unitM].every(Number.isFinite) || cellM <= 0) {
      throw new Error("the terrain's scale is missing or out of range");
    }
  }

  /** The north-east corner. */
  get extentM(): Point {
    return [(this.columns - 1) * this.cellM, (this.rows - 1) * this.cellM];
  }

  /** The height at a corner of the grid. */
  corner(column: number, row: number): number {
    return this.baseM + this.unitM * (this.levels[row * this.columns + column] ?? 0);
  }

  /** The height at a point. Outside the grid it is that of the nearest edge. */
  height(x: number, y: number): number {
    const across = clamp(x / this.cellM, 0, this.columns - 1);
    const up = clamp(y / this.cellM, 0, this.rows - 1);
    const column = Math.min(Math.floor(across), this.columns - 2);
    const row = Math.min(Math.floor(up), this.rows - 2);
    const [east, north] = [across - column, up - row];
    const [southEast, northWest] = [this.corner(column + 1, row), this.corner(column, row + 1)];
    if (east + north <= 1) {
      return this.corner(column, row) * (1 - east - north) + southEast * east + northWest * north;
    }
    return (
      this.corner(column + 1, row + 1) * (east + north - 1) +
      southEast * (1 - north) +
      northWest * (1 - east)
    );
  }
}

/** Slope is measured from this far behind to this far ahead, as a vehicle's wheels would. */
const SLOPE_REACH_M = 1;

/** The pitch of something that stands on the ground, heading `yaw`. */
export function slope(terrain: Terrain, x: number, y: number, yaw: number): number {
  const [east, north] = [Math.cos(yaw) * SLOPE_REACH_M, Math.sin(yaw) * SLOPE_REACH_M];
  const rise = terrain.height(x + east, y + north) - terrain.height(x - east, y - north);
  return Math.atan(rise / (2 * SLOPE_REACH_M));
}

/** Lifts a position that is under the ground on to it. */
export function surface([x, y, z]: Triple, terrain: Terrain | undefined): Triple {
  return [x, y, terrain ? Math.max(z, terrain.height(x, y)) : z];
}
