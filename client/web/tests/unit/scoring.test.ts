import { expect, test } from "vitest";
import { bestMissed } from "../../src/games/carcassonne/missed";
import { speakMove } from "../../src/games/carcassonne/speech";
import { pointsFrom, timeline } from "../../src/games/carcassonne/timeline";
import { describeScoring, outvoted } from "../../src/games/carcassonne/wording";
import type { Event, PlacedFollower, Scoring } from "../../src/generated/carcassonne";

const knight: PlacedFollower = { seat: 0, x: 0, y: 1, kind: "city", at: "S" };
const farmer: PlacedFollower = { seat: 1, x: 1, y: 0, kind: "field", at: "NNW" };
const city: Scoring = {
  kind: "city",
  complete: true,
  cells: [],
  tiles: 2,
  pennants: 0,
  cities: 0,
  points: 4,
  seats: [0],
  followers: [knight],
};
const farm: Scoring = {
  ...city,
  kind: "field",
  complete: false,
  cities: 1,
  points: 3,
  seats: [1],
  followers: [farmer],
};
const events: Event[] = [
  { drawn: { seat: 0, tile: "E" } },
  { placed: { ...knight, tile: "E", rot: 2, follower: { kind: "city", at: "S" }, scored: [city] } },
  { discarded: { seat: 1, tile: "C" } },
  { placed: { ...farmer, tile: "U", rot: 0, follower: { kind: "field", at: "NNW" }, scored: [] } },
  { final_scoring: { scored: [farm, farm] } },
];
const steps = timeline(
  2,
  events.map((happened, i) => ({ seq: i + 1, body: { happened } })),
  [],
);

test("a draw is no step, and each final score is one", () => {
  const types = steps.map(({ action }) => action.type);
  expect(types).toEqual(["start", "placed", "discarded", "placed", "final", "final"]);
  expect(steps.map(({ scene }) => scene.tiles_left)).toEqual([71, 70, 69, 68, 68, 68]);
});

test("a follower that scores at once is back in hand at once", () => {
  expect(steps[1]?.scene).toMatchObject({ scores: [4, 0], supply: [7, 7], followers: [] });
});

test("the final scoring pays and leaves the followers where they are", () => {
  expect(steps[5]?.scene).toMatchObject({ scores: [4, 6], supply: [7, 6], followers: [farmer] });
});

test.each<[Partial<Scoring>, string]>([
  [{}, "City: 2 tiles × 2"],
  [{ tiles: 4, pennants: 1, points: 10 }, "City: (4 tiles + 1 pennant) × 2"],
  [{ complete: false, tiles: 3, pennants: 2, points: 5 }, "Unfinished city: 3 tiles + 2 pennants"],
  [{ kind: "road", tiles: 5, points: 5 }, "Road: 5 tiles"],
  [{ kind: "cloister", tiles: 9, points: 9 }, "Cloister: itself + 8 neighbours"],
  [{ kind: "field", cities: 2, points: 6 }, "Field: 2 finished cities × 3"],
  [{ kind: "field", cities: 0, points: 0 }, "Field: 0 finished cities"],
])("%j is explained as %s", (scoring, text) => {
  expect(describeScoring({ ...city, ...scoring })).toBe(text);
});

test("a seat with followers and no points is outnumbered, once", () => {
  expect(outvoted({ ...city, followers: [knight, farmer, farmer] })).toEqual([1]);
});

test("points are added up by seat and feature, apart for play and for the end", () => {
  expect(pointsFrom(steps, 0, "city")).toEqual({ inPlay: 4, atEnd: 0 });
  expect(pointsFrom(steps, 1, "city")).toEqual({ inPlay: 0, atEnd: 0 });
  expect(pointsFrom(steps, 1, "field")).toEqual({ inPlay: 0, atEnd: 6 });
});

test("a seat's best missed move is its own, and never one that the server made for it", () => {
  const remark = (seq: number, points: number) =>
    [seq, { seq, odds: [], missed: { command: {}, points } }] as const;
  const remarks = new Map([remark(2, 1), remark(4, 9)]);
  expect([0, 1, 2].map((seat) => bestMissed(steps, remarks, seat))).toEqual([1, 3, null]);
  const late = steps.map((step) => ({ ...step, action: { ...step.action, timeout: true } }));
  expect(bestMissed(late, remarks, 1)).toBeNull();
});

test("a move is spoken with its cell, its tile as it lies, and its follower", () => {
  expect(speakMove("O", { x: -2, y: 1, rot: 1, follower: { kind: "field", at: "ESE" } })).toBe(
    "At 2 west, 1 north: city east and north with pennant, road south and west. " +
      "Follower on the field, east edge, south half.",
  );
});
