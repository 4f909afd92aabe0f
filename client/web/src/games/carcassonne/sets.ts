// The expansions and the ways to draw: their names, their rules in brief, and their pieces.
import type { Expansion, Goods, Piece, Tile } from "../../generated/carcassonne";
import { specOf } from "./tiles";

export type SpecialPiece = Exclude<Piece, "follower">;

interface SetNotes {
  title: string;
  /** What it adds, for whoever chooses the sets. */
  summary: string;
  rules: string[];
  pieces: SpecialPiece[];
}

export const SETS: Record<Expansion, SetNotes> = {
  river: {
    title: "River",
    summary:
      "The game opens with 12 river tiles, laid from spring to lake. The river divides fields.",
    rules: [
      "The game starts at the spring. The river tiles come first, and the lake is the last of them.",
      "Each must continue the river, and may not bend the same way as the one just before it.",
      "No piece goes on the river. It divides fields, but not round the spring or the lake.",
    ],
    pieces: [],
  },
  inns: {
    title: "Inns & Cathedrals",
    summary:
      "18 tiles, and a big follower that counts as two. A road with an inn pays 2 a tile and a city with a cathedral 3, but nothing if unfinished.",
    rules: [
      "The big follower counts as two when followers are compared. It scores no more.",
      "A road with an inn, marked by a red line, pays 2 a tile if finished, and else nothing.",
      "A city with a cathedral pays 3 a tile or pennant if finished, and else nothing.",
    ],
    pieces: ["big"],
  },
  traders: {
    title: "Traders & Builders",
    summary:
      "24 tiles. Finish any city to take its goods: the most of each kind pays 10. A builder earns extra turns, and a pig makes a field pay more.",
    rules: [
      "Whoever finishes a city takes its wine, grain and cloth, even from a rival's. At the end, the most of each kind pays 10.",
      "The builder joins your follower on an unfinished road or city. Extend that later, and you take one extra turn, but never two in a row.",
      "The pig joins your farmer. If the field pays you, it pays 1 more for each city.",
      "Neither counts as a follower.",
    ],
    pieces: ["builder", "pig"],
  },
  abbot: {
    title: "Abbot",
    summary:
      "An abbot goes on a cloister or a garden, and can be recalled early to score the tiles so far.",
    rules: [
      "The abbot goes on a cloister or a garden. A garden takes nothing else, and scores as a cloister.",
      "Instead of placing a piece you may recall your abbot. It scores 1, and 1 for each tile around it.",
    ],
    pieces: ["abbot"],
  },
};

export const HAND_NOTE =
  "Each player holds three tiles that nobody else sees, lays one of them and draws another.";
export const NEXT_TILE_NOTE =
  "Each player draws at the end of their turn, and sees that tile while the others move.";

export const EXPANSIONS = Object.keys(SETS) as Expansion[];
export const GOODS: Goods[] = ["wine", "grain", "cloth"];

export function specialPieces(sets: Expansion[]): SpecialPiece[] {
  return sets.flatMap((set) => SETS[set].pieces);
}

/** The rule of an expansion that bears most on laying `tile`. */
export function tileRule(tile: Tile, sets: Expansion[]): string | undefined {
  const { river, cities, roads, garden } = specOf(tile);
  const goods = cities.find((city) => city.goods)?.goods;
  if (river?.length === 1) return "Lay the lake on the marked cell, to end the river.";
  if (river) {
    const isBend = river.includes("N") !== river.includes("S");
    return isBend
      ? "Continue the river. Two bends in a row must turn opposite ways."
      : "Continue the river on the marked cell.";
  }
  if (cities.some(({ cathedral }) => cathedral))
    return "A cathedral's city pays 3 a tile, but 0 if unfinished.";
  if (roads.some(({ inn }) => inn)) return "An inn's road pays 2 a tile, but 0 if unfinished.";
  if (goods) return `Whoever finishes this city takes its ${goods}.`;
  return garden && sets.includes("abbot") ? "A garden takes only an abbot." : undefined;
}
