import { expect, test } from "vitest";
import type { Game } from "../../src/catalogue/game";
import { outcomeWord, winnersOf } from "../../src/catalogue/outcome";
import carcassonne from "../../src/games/carcassonne/game";
import motocross from "../../src/games/motocross/game";
import type { MatchInfo, Occupant } from "../../src/generated/protocol";

function match(...seats: Partial<Occupant>[]): MatchInfo {
  return {
    seats: seats.map((it, seat) => ({ seat, retired: null, score: 0, ...it })),
  } as MatchInfo;
}

const words = (info: MatchInfo) => info.seats.map((own) => outcomeWord(info, own));
const details = (game: Game, info: MatchInfo) => info.seats.map((own) => game.outcome(info, own));

test("allies who share the first rank have won", () => {
  const mission = match({ rank: 1, side: 0 }, { rank: 3, side: 1 }, { rank: 1, side: 0 });
  expect(words(mission)).toEqual(["Won", "Lost", "Won"]);
  expect(winnersOf(mission).map(({ seat }) => seat)).toEqual([0, 2]);
});

test("opponents who share the first rank have tied, and nobody has won", () => {
  const info = match({ rank: 1, side: 1 }, { rank: 1 }, { rank: 3 });
  expect(words(info)).toEqual(["Tied", "Tied", "3rd"]);
  expect(winnersOf(info)).toEqual([]);
});

test("a match without an opponent is neither won nor lost", () => {
  expect(words(match({ rank: 1 }))).toEqual(["Alone"]);
  expect(winnersOf(match({ rank: 1, side: 0 }, { rank: 1, side: 0 }))).toEqual([]);
});

test("scores that did not decide a match give way to what did", () => {
  const against = (loser: Partial<Occupant>) =>
    details(carcassonne, match({ rank: 1, score: 5 }, { rank: 2, ...loser }));
  expect(against({ retired: "resigned" })).toEqual(["by resignation", "resigned"]);
  expect(against({ retired: "forfeited", score: 9 })).toEqual(["by forfeit", "forfeited"]);
  expect(against({ score: 5 })).toEqual(["on a tie-break", "on a tie-break"]);
  expect(against({ score: 3 })).toEqual(["5 – 3", "3 – 5"]);
});

test("a rider has a time only if they finished, and keeps it if they resigned afterwards", () => {
  const race = match(
    { rank: 1, score: -61_230, retired: "resigned" },
    { rank: 2, score: null },
    { rank: 3, score: null, retired: "resigned" },
  );
  expect(words(race)).toEqual(["Won", "2nd", "3rd"]);
  expect(details(motocross, race)).toEqual(["1:01.23", "did not finish", "resigned"]);
});
