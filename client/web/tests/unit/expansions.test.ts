import { expect, test } from "vitest";
import { turnPoint } from "../../src/games/carcassonne/art/geometry";
import { missedAt } from "../../src/games/carcassonne/missed";
import { EXPANSIONS, tileRule } from "../../src/games/carcassonne/sets";
import { speakMove, speakStep, speakTile } from "../../src/games/carcassonne/speech";
import { tileCount } from "../../src/games/carcassonne/tiles";
import { lastRound, pointsFrom, timeline } from "../../src/games/carcassonne/timeline";
import {
  describeMissed,
  describeScoring,
  isShared,
  outvoted,
  segmentLabel,
} from "../../src/games/carcassonne/wording";
import {
  type Event,
  type Follower,
  type Move,
  type PlacedFollower,
  type Scoring,
  TILES,
} from "../../src/generated/carcassonne";
import type { MatchInfo } from "../../src/generated/protocol";

const big: PlacedFollower = { seat: 0, x: 1, y: 0, kind: "city", at: "N", piece: "big" };
const abbot: PlacedFollower = { seat: 1, x: 2, y: 0, kind: "garden", at: null, piece: "abbot" };
const builder: PlacedFollower = { seat: 0, x: 1, y: 1, kind: "city", at: "S", piece: "builder" };
const city: Scoring = {
  kind: "city",
  complete: true,
  cells: [],
  tiles: 3,
  pennants: 0,
  cities: 0,
  points: 6,
  seats: [0],
  followers: [big, builder],
};
const recall: Scoring = {
  ...city,
  kind: "garden",
  bonus: "recall",
  points: 3,
  seats: [1],
  followers: [abbot],
};
const wine: Scoring = {
  ...city,
  kind: "goods",
  complete: false,
  goods: "wine",
  tokens: 2,
  points: 10,
  followers: [],
};

type Placed = Extract<Event, { placed: unknown }>["placed"];
const laying = (seat: number, x: number, y: number, more: Partial<Placed> = {}): Event => ({
  placed: { seat, tile: "E", x, y, rot: 0, follower: null, scored: [], ...more },
});
const placing = ({ seat, x, y, ...follower }: PlacedFollower) => laying(seat, x, y, { follower });
const events: Event[] = [
  { dealt: { seat: 0, tile: "E" } },
  placing(big),
  placing(abbot),
  placing(builder),
  laying(1, 3, 0, { recall: true, scored: [recall] }),
  laying(0, 1, 2, { scored: [city], goods: ["wine", "cloth", "wine"], extra_turn: true }),
  { discarded: { seat: 0, tile: "C" } },
  laying(0, 4, 0),
  laying(1, 5, 0),
  { final_scoring: { scored: [wine] } },
];
const steps = timeline(
  2,
  events.map((happened, i) => ({ seq: 2 * i + 1, body: { happened } })),
  EXPANSIONS,
);

test("each set adds its tiles, and the abbot's only replace others", () => {
  expect(EXPANSIONS.map((set) => tileCount([set]))).toEqual([84, 90, 96, 72]);
});

test("a tile is given the rule of its mark, and a garden has none without the abbot", () => {
  const rules = (["RV05", "RV06", "RV09", "RV11", "IC01", "IC15", "TB08", "UG"] as const).map(
    (tile) => tileRule(tile, EXPANSIONS),
  );
  const topics = [/river on/, /river on/, /bends/, /lake/, /cathedral/, /inn/, /wine/, /abbot/];
  expect(rules).toEqual(topics.map((topic) => expect.stringMatching(topic)));
  expect([tileRule("D", EXPANSIONS), tileRule("IC03", ["inns"])]).toEqual([undefined, undefined]);
});

test("a replay with the river starts at the spring, and a dealt tile is no step", () => {
  expect(steps[0].scene).toMatchObject({ board: [{ tile: "RV01" }], tiles_left: 125 });
  expect(steps).toHaveLength(events.length);
});

test("special pieces leave and return without touching the supply of followers", () => {
  expect(steps[3].scene).toMatchObject({
    supply: [7, 7],
    pieces: { big: [0, 1], abbot: [1, 0], builder: [0, 1], pig: [1, 1] },
  });
  expect(steps[4].scene).toMatchObject({
    scores: [0, 3],
    followers: [big, builder],
    pieces: { abbot: [1, 1] },
  });
  expect(steps[5].scene).toMatchObject({
    supply: [7, 7],
    followers: [],
    pieces: { big: [1, 1], builder: [1, 1] },
  });
});

test("goods go to the mover, and pay at the end", () => {
  expect(steps[4].scene.goods).toEqual({ wine: [0, 0], grain: [0, 0], cloth: [0, 0] });
  expect(steps[5].scene.goods).toEqual({ wine: [2, 0], grain: [0, 0], cloth: [1, 0] });
  expect(pointsFrom(steps, 0, "goods")).toEqual({ inPlay: 0, atEnd: 10 });
});

test("an extra turn outlasts a discard, and belongs to the round of the move that earned it", () => {
  expect(steps.slice(4, 8).map(({ scene }) => scene.extra)).toEqual([false, true, true, false]);
  expect(lastRound(steps, 2)[0]).toBe(steps[5]);
});

test.each<[Partial<Scoring>, string]>([
  [{ kind: "road", bonus: "inn" }, "Road with inn: 3 tiles × 2"],
  [
    { kind: "road", bonus: "inn", complete: false, points: 0 },
    "Unfinished road with inn: pays nothing",
  ],
  [
    { bonus: "cathedral", pennants: 1, points: 12 },
    "City with cathedral: (3 tiles + 1 pennant) × 3",
  ],
  [
    { kind: "field", bonus: "pig", complete: false, cities: 2, points: 8 },
    "Field with pig: 2 finished cities × 4",
  ],
  [{ kind: "garden", complete: false, points: 3 }, "Unfinished garden: itself + 2 neighbours"],
  [recall, "Abbot recalled from a garden: itself + 2 neighbours"],
  [wine, "Most wine: 2 tokens"],
])("scoring %# is explained", (scoring, text) => {
  expect(describeScoring({ ...city, ...scoring })).toBe(text);
});

test("a big follower outnumbers one follower and its builder", () => {
  const rivals = [
    { ...big, seat: 1, piece: undefined },
    { ...builder, seat: 1 },
  ];
  const scoring = { ...city, followers: [big, ...rivals] };
  expect([outvoted(scoring), isShared(scoring)]).toEqual([[1], false]);
});

test("a seat that shares a field without a pig is not outnumbered", () => {
  const farmer = (seat: number): PlacedFollower => ({ seat, x: 0, y: 0, kind: "field", at: "NNW" });
  const followers = [farmer(0), farmer(1), { ...farmer(0), piece: "pig" as const }];
  const scoring: Scoring = { ...city, kind: "field", bonus: "pig", followers };
  expect([outvoted(scoring), isShared(scoring)]).toEqual([[], true]);
});

test("a missed move may have another tile, a special piece or a recall", () => {
  const told = (command: Move) => {
    const remark = { seq: steps[1].seq, odds: [], missed: { command, points: 2 } };
    const missed = missedAt(steps[1], new Map([[remark.seq, remark]]));
    return [missed.tile, describeMissed(missed)];
  };
  expect(told({ x: 1, y: 0, rot: 0, tile: "UG", follower: abbot })).toEqual([
    "UG",
    "Better by about 2 points: another tile of the hand, with the abbot on a garden",
  ]);
  expect(told({ x: 1, y: 0, rot: 0, follower: null, recall: true })).toEqual([
    "E",
    "Better by about 2 points: the tile the same, with the abbot recalled",
  ]);
});

test("marks, pieces, goods and extra turns are spoken", () => {
  expect(speakTile("IC14", 1)).toBe("road south with inn, road west, road north");
  expect(speakTile("RV10", 0)).toBe("river south and west, garden");
  const follower: Follower = { kind: "field", at: null, piece: "big" };
  expect(speakMove("TB14", { x: 1, y: 0, rot: 0, follower })).toBe(
    "At 1 east: city north and west with wine, city east and south, inner field. " +
      "Big follower on the inner field.",
  );
  const info = { seats: [] } as MatchInfo;
  expect(speakStep(info, steps[0])).toBe("The start tile: river east.");
  expect(speakStep(info, steps[4])).toContain("Seat 2 recalls the abbot.");
  expect(speakStep(info, steps[5])).toContain(
    "Takes 2 wine, 1 cloth. The builder earns an extra turn.",
  );
});

test("no two segments of a tile have the same label", () => {
  for (const { id, cities, roads, fields } of TILES) {
    for (const rot of [0, 1, 2, 3]) {
      const all = [
        ...cities.map(({ edges }): Follower => ({ kind: "city", at: edges[0] })),
        ...roads.map(({ edges }): Follower => ({ kind: "road", at: edges[0] })),
        ...fields.map(({ half_edges }): Follower => ({ kind: "field", at: half_edges[0] ?? null })),
      ].map(({ kind, at }) => ({ kind, at: at && turnPoint(at, rot) }));
      const labels = all.map((segment) => segmentLabel(id, rot, segment, all));
      expect(new Set(labels).size, `${id}: ${labels}`).toBe(all.length);
    }
  }
});
