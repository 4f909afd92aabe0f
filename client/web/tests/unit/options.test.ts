import { expect, test } from "vitest";
import { describeOptions, withChoice } from "../../src/catalogue/options";
import game from "../../src/games/carcassonne/game";

const [expansions, hand] = game.options;
const defaults = { farms: "modern", aids: true };
const describe = (options: object) =>
  describeOptions(game.options, { ...defaults, ...options }, defaults);

test("sets are switched one by one, and sent in the game's order", () => {
  const both = withChoice(expansions, withChoice(expansions, defaults, "abbot"), "river");
  expect(both).toEqual({ ...defaults, expansions: ["river", "abbot"] });
  expect(withChoice(expansions, both, "abbot").expansions).toEqual(["river"]);
});

test("an option that is back at its implied value is left out", () => {
  expect(withChoice(hand, { ...defaults, hand: 3 }, 1)).toStrictEqual(defaults);
  expect(withChoice(expansions, { expansions: ["inns"] }, "inns")).toStrictEqual({});
});

test("only what differs from the base game is named", () => {
  expect(describe({})).toEqual([]);
  expect(describe({ expansions: [], hand: 1, next_tile: false })).toEqual([]);
  expect(describe({ expansions: ["river", "inns"], next_tile: true, farms: "off" })).toEqual([
    "with River, Inns & Cathedrals",
    "next tile: seen early",
    "farms: off",
  ]);
  expect(describe({ expansions: "river,abbot" })).toEqual(["with River, Abbot"]);
});

test("the next tile is not named beside a hand of three", () => {
  expect(describe({ hand: 3, next_tile: true })).toEqual(["tiles in hand: three"]);
});
