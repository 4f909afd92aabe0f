import { expect, test, vi } from "vitest";
import {
  cellTowards,
  nextCell,
  nextFollower,
  nextPiece,
  pieces,
  place,
  segments,
} from "../../src/games/carcassonne/draft";
import { Hand } from "../../src/games/carcassonne/hand";
import { playKey } from "../../src/games/carcassonne/keys";
import type { Follower, Move } from "../../src/generated/carcassonne";

const road: Follower = { kind: "road", at: "E" };
const field: Follower = { kind: "field", at: "NNW" };
const move = (x: number, y: number, rot: number, follower: Follower | null = null): Move => ({
  x,
  y,
  rot,
  follower,
});
const legal = [
  move(1, 0, 0),
  move(1, 0, 0, road),
  move(1, 0, 0, field),
  move(1, 0, 2),
  move(-1, 0, 1),
  move(-1, 0, 1, field),
  move(0, -1, 3),
];

test("a tile is turned on clockwise until it fits", () => {
  const rots = [0, 1, 2, 3].map((rot) => place(legal, { x: 1, y: 0 }, rot)?.rot);
  expect(rots).toEqual([0, 2, 2, 0]);
  expect(place(legal, { x: 5, y: 5 }, 0)).toBeNull();
});

test("the followers come round one by one, and then none", () => {
  const first = nextFollower(legal, move(1, 0, 0));
  const second = nextFollower(legal, first);
  const third = nextFollower(legal, second);
  expect([first, second, third].map(({ follower }) => follower)).toEqual([road, field, null]);
});

test("keys reach the cells by direction and in turn", () => {
  expect(cellTowards(legal, { x: 1, y: 0 }, { x: -1, y: 0 })).toEqual({ x: -1, y: 0 });
  expect(cellTowards(legal, { x: 1, y: 0 }, { x: 0, y: -1 })).toEqual({ x: 0, y: -1 });
  expect(cellTowards(legal, { x: 1, y: 0 }, { x: 1, y: 0 })).toBeUndefined();
  expect(nextCell(legal, { x: 0, y: -1 })).toEqual(nextCell(legal, null));
});

test("turning the tile takes its follower off, unless it cannot turn", () => {
  const hand = new Hand(0, ["U"], legal, async () => {});
  const turned = [1, -1].map((x) => {
    hand.rot.value = 0;
    hand.place({ x, y: 0 });
    hand.choose(field);
    hand.rotate();
    return hand.draft.value;
  });
  expect(turned).toEqual([move(1, 0, 2), move(-1, 0, 1, field)]);
});

test("a move is sent once, and is open to change again if it fails", async () => {
  const propose = vi.fn(() => Promise.reject(new Error("lost")));
  const hand = new Hand(0, ["U"], legal, propose);
  hand.place({ x: 1, y: 0 });
  const confirmed = Promise.all([hand.confirm(), hand.confirm()]);
  hand.place({ x: 0, y: -1 });
  await expect(confirmed).rejects.toThrow("lost");
  expect(propose.mock.calls).toEqual([[move(1, 0, 0)]]);
  expect(hand.draft.value).toEqual(move(1, 0, 0));
  hand.place({ x: 0, y: -1 });
  expect(hand.draft.value).toEqual(move(0, -1, 3));
});

const plain = move(1, 0, 0);
const bigOnRoad = move(1, 0, 0, { ...road, piece: "big" });
const bigOnField = move(1, 0, 0, { ...field, piece: "big" });
const builder = move(1, 0, 0, { kind: "city", at: "N", piece: "builder" });
const recall: Move = { ...plain, recall: true };
const rich = [recall, bigOnRoad, ...legal, bigOnField, builder];

function drafted(): Hand {
  const hand = new Hand(0, ["D"], rich, async () => {});
  hand.place(plain);
  return hand;
}

test("each segment is offered once, with the plainest piece that it takes", () => {
  expect(segments(rich, plain)).toEqual([road, field, builder.follower]);
  expect(pieces(rich, plain)).toEqual(["follower", "big", "builder"]);
  expect(pieces(rich, move(-1, 0, 1))).toEqual(["follower"]);
});

test("a piece keeps the segment and a segment keeps the piece, where the two go together", () => {
  const hand = drafted();
  hand.choose(field);
  hand.choosePiece("big");
  expect(hand.draft.value).toBe(bigOnField);
  hand.choose(road);
  expect(hand.draft.value).toBe(bigOnRoad);
  hand.choosePiece("builder");
  expect(hand.draft.value).toBe(builder);
  hand.choose(road);
  expect(hand.draft.value).toEqual(move(1, 0, 0, road));
});

test("the pieces of one segment come round", () => {
  expect(nextPiece(rich, move(1, 0, 0, field))).toBe(bigOnField);
  expect(nextPiece(rich, bigOnField)).toEqual(move(1, 0, 0, field));
  expect(nextPiece(rich, builder)).toBe(builder);
});

test("a recall is never drafted unasked, and excludes a piece", () => {
  const hand = drafted();
  const after = (key: string) => playKey(hand, plain, key) && hand.draft.value;
  expect(hand.draft.value).toEqual(plain);
  expect(["b", "b", "b", "f", "p", "b"].map(after)).toEqual([
    recall,
    plain,
    recall,
    move(1, 0, 0, road),
    bigOnRoad,
    recall,
  ]);
});

test("of three tiles only those that fit are chosen, and the cell stays if it can", () => {
  const moves: Move[] = [
    { ...move(1, 0, 0), tile: "U" },
    { ...move(0, -1, 0), tile: "U" },
    { ...move(1, 0, 1), tile: "V" },
  ];
  const hand = new Hand(0, ["C", "U", "V"], moves, async () => {});
  hand.chooseTile(0);
  expect(hand.tile).toBe("U");
  hand.place({ x: 1, y: 0 });
  hand.chooseTile(2);
  expect(hand.draft.value).toBe(moves[2]);
  hand.chooseTile(1);
  hand.place({ x: 0, y: -1 });
  hand.chooseTile(2);
  expect([hand.tile, hand.draft.value]).toEqual(["V", null]);
});
