// Looks up tile types, and the tiles that a match is played with.
import { type Expansion, TILES, type Tile, type TileSpec } from "../../generated/carcassonne";
import { sum } from "../../maths";

const SPECS = new Map(TILES.map((spec) => [spec.id, spec]));

export function specOf(tile: Tile): TileSpec {
  const spec = SPECS.get(tile);
  if (!spec) throw new Error(`There is no tile ${tile}.`);
  return spec;
}

/** The tile types of the base game and of `sets`. */
export function tilesOf(sets: Expansion[]): TileSpec[] {
  return TILES.filter(({ set }) => !set || sets.includes(set));
}

/** How many tiles a match has, with the start tile. One that replaces another adds none. */
export function tileCount(sets: Expansion[]): number {
  return sum(tilesOf(sets).map(({ count, replaces }) => (replaces ? 0 : count)));
}

export function startTile(sets: Expansion[]): Tile {
  return sets.includes("river") ? "RV01" : "D";
}
