import { expect, test, vi } from "vitest";
import { cellTowards, nextCell, nextFollower, place } from "../../src/games/carcassonne/draft";
import { Hand } from "../../src/games/carcassonne/hand";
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
  const hand = new Hand(0, "U", legal, async () => {});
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
  const hand = new Hand(0, "U", legal, propose);
  hand.place({ x: 1, y: 0 });
  const confirmed = Promise.all([hand.confirm(), hand.confirm()]);
  hand.place({ x: 0, y: -1 });
  await expect(confirmed).rejects.toThrow("lost");
  expect(propose.mock.calls).toEqual([[move(1, 0, 0)]]);
  expect(hand.draft.value).toEqual(move(1, 0, 0));
  hand.place({ x: 0, y: -1 });
  expect(hand.draft.value).toEqual(move(0, -1, 3));
});
