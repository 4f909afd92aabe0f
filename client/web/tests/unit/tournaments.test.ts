import { expect, test, vi } from "vitest";
import type { TournamentGame, TournamentInfo } from "../../src/generated/protocol";
import { columnsOf } from "../../src/tournaments/columns";
import { botCommand, pythonCall } from "../../src/tournaments/commands";
import { pageOf } from "../../src/tournaments/pager";
import { prospect } from "../../src/tournaments/prospect";
import {
  allGames,
  byOpponent,
  byRound,
  inSequence,
  lastColumns,
  resultOf,
  tally,
} from "../../src/tournaments/results";
import { describeFormat, explainRules } from "../../src/tournaments/rules";
import { localMinute, specOf, startOf } from "../../src/tournaments/spec";
import { takesEntries } from "../../src/tournaments/status";
import { shareOf, verdict } from "../../src/tournaments/test-bar";
import { gameOf, infoOf, lineOf, rulesOf } from "./tournament";

const words = (game: TournamentGame) =>
  game.seats.map((seat) => Object.values(resultOf(game, seat)).join(" "));

test("a result is worded for each seat", () => {
  expect(words(gameOf(0, [0, 1], [1, 0]))).toEqual(["1 Won", "0 Lost"]);
  expect(words(gameOf(0, [0, 1], [0.5, 0.5]))).toEqual(["½ Tied", "½ Tied"]);
  expect(words(gameOf(0, [0], [1]))).toEqual(["bye Bye"]);
  expect(words(gameOf(0, [0, 1]))).toEqual(["• In play", "• In play"]);
  expect(words(gameOf(0, [0, 1, 2, 3], [2 / 3, 1, 0, 1 / 3]))[0]).toBe("0.67 2nd");
  const forfeit: TournamentGame = gameOf(0, [0, 1], [1, 0]);
  for (const seat of forfeit.seats) seat.outcome = seat.points ? "unopposed" : "absent";
  expect(words(forfeit)).toEqual(["+ Won by forfeit", "− Did not play"]);
});

test("games are sorted into cells by opponent, by round and in sequence", () => {
  const ended = [gameOf(0, [0, 1], [1, 0]), gameOf(1, [1, 0], [0.5, 0.5]), gameOf(2, [2], [1])];
  const games = allGames(ended, [gameOf(1, [1, 0]), gameOf(3, [0, 2], undefined, 7)]);
  const against = (opponent: number) => tally(byOpponent(games).get(0)?.get(opponent) ?? [], 0);
  expect(against(1)).toEqual({ points: 1.5, games: 2 });
  expect(against(2)).toEqual({ points: 0, games: 0 });
  expect(lastColumns(byRound(games), 5)).toEqual([0, 7]);
  expect(lastColumns(inSequence(games), 2)).toEqual([1, 2]);
});

test("an entrant is told what happens next", () => {
  const next = (changes: Partial<TournamentInfo>, open = [gameOf(0, [1, 2])]) =>
    prospect(infoOf({ own: lineOf(0), ...changes }), open, [gameOf(1, [0], [1])]);
  expect(next({})).toMatch(/^You have a bye.* next round: 1 game still in play\.$/);
  expect(next({ rounds_begun: 2 }, [])).toBe("Waiting for the next round.");
  expect(next({ rounds_begun: 5 }, [])).toBe("Waiting for the last round to end.");
  expect(next({}, [gameOf(2, [0, 1])])).toBe("Your game is ready.");
  expect(next({ own: lineOf(0, { state: "absent" }) })).toMatch(/^You missed a game/);
  expect(next({ own: null, rounds_begun: 5 })).toMatch(/^The last games have been paired/);
});

test("entries are taken only from those who can still play", () => {
  const takes = (info: TournamentInfo) => [
    takesEntries(info, "people"),
    takesEntries(info, "bots"),
  ];
  const own_bots = { seed: 1, parallel: 1, fast: false };
  expect(takes(infoOf())).toEqual([true, true]);
  expect(takes(infoOf({ rules: rulesOf({ open_to: "people" }) }))).toEqual([true, false]);
  expect(takes(infoOf({ rules: rulesOf({ system: "ladder" }) }))).toEqual([false, true]);
  expect(takes(infoOf({ rules: rulesOf({ own_bots }) }))).toEqual([false, false]);
  expect(takes(infoOf({ status: "finished" }))).toEqual([false, false]);
});

test("the rules name the format, and what not coming costs", () => {
  expect(describeFormat(rulesOf())).toBe("Swiss, 5 rounds");
  expect(describeFormat(rulesOf({ system: "arena", minutes: 90 }))).toBe("Arena, 90 min");
  expect(explainRules(rulesOf({ seats: 4 })).join(" ")).toMatch(/within 1 min.*made again/);
});

test("a table has ratings only where bots play, and a ladder begins with them", () => {
  const rating = { points: 1500, low: 1400, high: 1600 };
  const person = lineOf(0, { rating, buchholz: 0 });
  const bot = lineOf(1, { rating, player: { id: 9, name: "Robot", kind: "bot" } });
  const headings = (...given: Parameters<typeof columnsOf>) =>
    columnsOf(...given).map(({ heading }) => heading);
  expect(headings(rulesOf(), [person])).toEqual(["Points", "Buchholz", "W–T–L"]);
  expect(headings(rulesOf(), [person, bot])).toContain("95% interval");
  expect(headings(rulesOf({ system: "ladder" }), [bot])[0]).toBe("Rating");
});

test("a gauntlet is for bots in pairs, and an empty field is left to the server", () => {
  const typed: Record<string, string> = { title: " New ", rest_s: "0", elo1: "20" };
  const format = { system: "gauntlet", seats: 4, openTo: "people", isPrivate: false } as const;
  expect(specOf({ game: "urban" }, format, (name) => typed[name] ?? "")).toMatchObject({
    title: "New",
    seats: 2,
    open_to: "bots",
    rest_s: 0,
    both_seats: null,
    starts_at_ms: null,
    test: { elo1: 20 },
  });
});

test("a start is shown and read in the device's time zone", () => {
  vi.stubEnv("TZ", "Asia/Kolkata");
  const atMs = Date.UTC(2027, 0, 1, 20, 0);
  expect(localMinute(atMs)).toBe("2027-01-02T01:30");
  expect(startOf(() => localMinute(atMs))).toBe(atMs);
  vi.unstubAllEnvs();
});

test("a bot's command has the code of a private tournament", () => {
  const key = { id: "3k9d0v7qzm", code: "abc" };
  expect(botCommand("urban", "https://x.test", key)).toBe(
    "bastide bot urban --model MODEL --server https://x.test --tournament 3k9d0v7qzm --code abc",
  );
  expect(botCommand("urban", "https://x.test", "ladder")).toMatch(/test --ladder$/);
  expect(pythonCall(key, {})).toBe(
    'bastide.carcassonne.enter_tournament(policy, "3k9d0v7qzm", account, code="abc")',
  );
  expect(pythonCall("ladder", { hand: 3 })).toBe(
    'bastide.carcassonne.extended.enter_tournament(policy, "ladder", account)',
  );
});

test("the test's bar stays between its bounds, and its verdict claims only what is shown", () => {
  const state = { llr: 3.4, lower: -3, upper: 3, meetings: 40, passed: true };
  const terms = { elo0: 0, elo1: 50, alpha: 0.05, beta: 0.05 };
  expect([-9, 0, 3.4].map((llr) => shareOf(state, llr))).toEqual([0, 0.5, 1]);
  expect(verdict(state, terms, true)).toMatch(/^Passed.*more than 0 /);
  expect(verdict({ ...state, passed: false }, terms, true)).toMatch(/^Failed.*less than 50 /);
});

test("a list that has shrunk shows its last page", () => {
  expect(pageOf([1, 2, 3], 2, 9)).toEqual({ page: 1, pages: 2, shown: [3], range: "3–3 of 3" });
});
