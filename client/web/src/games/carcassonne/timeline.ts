// A game step by step, rebuilt from its log. Events carry their consequences, so this adds up and
// judges nothing.

import type { Event, Scoring, View } from "../../generated/carcassonne";
import { TILES } from "../../generated/carcassonne";
import type { Entry, Retirement, Seat, Seq } from "../../generated/protocol";

const FOLLOWERS = 7;

/** What there is to see at one moment. A live view is one too. */
export type Scene = Pick<View, "board" | "followers" | "scores" | "supply" | "tiles_left">;

type Placed = Extract<Event, { placed: unknown }>["placed"];
type Discarded = Extract<Event, { discarded: unknown }>["discarded"];

export type Deed =
  | { type: "start" }
  | ({ type: "placed"; timeout: boolean } & Placed)
  | ({ type: "discarded" } & Discarded)
  | { type: "retired"; seat: Seat; why: Retirement }
  | { type: "final"; scoring: Scoring }
  | { type: "end" };

export interface Step {
  /** The entry that it comes from. */
  seq: Seq;
  deed: Deed;
  /** The table afterwards. */
  scene: Scene;
}

export function timeline(seats: number, entries: Entry<unknown>[]): Step[] {
  let scene: Scene = {
    board: [{ tile: "D", x: 0, y: 0, rot: 0, seat: null, follower: null }],
    followers: [],
    scores: Array(seats).fill(0),
    supply: Array(seats).fill(FOLLOWERS),
    tiles_left: TILES.reduce((sum, { count }) => sum + count, 0) - 1,
  };
  const steps: Step[] = [{ seq: 0, deed: { type: "start" }, scene }];
  for (const entry of entries as Entry<Event>[]) {
    for (const deed of deeds(entry)) {
      scene = after(scene, deed);
      steps.push({ seq: entry.seq, deed, scene });
    }
  }
  return steps;
}

export function scoringsOf(deed: Deed): Scoring[] {
  if (deed.type === "placed") return deed.scored;
  return deed.type === "final" ? [deed.scoring] : [];
}

function deeds({ body }: Entry<Event>): Deed[] {
  if ("moved" in body) return deedsOf(body.moved.event, body.moved.timeout);
  if ("happened" in body) return deedsOf(body.happened, false);
  if ("retired" in body) return [{ type: "retired", ...body.retired }];
  return "ended" in body ? [{ type: "end" }] : [];
}

function deedsOf(event: Event, timeout: boolean): Deed[] {
  if ("placed" in event) return [{ type: "placed", timeout, ...event.placed }];
  if ("discarded" in event) return [{ type: "discarded", ...event.discarded }];
  if ("drawn" in event) return [];
  return event.final_scoring.scored.map((scoring) => ({ type: "final", scoring }));
}

function after(before: Scene, deed: Deed): Scene {
  const scene = { ...before };
  if (deed.type === "discarded" || deed.type === "placed") scene.tiles_left--;
  if (deed.type === "placed") {
    const { seat, tile, x, y, rot, follower } = deed;
    scene.board = [...scene.board, { tile, x, y, rot, seat, follower }];
    if (follower) {
      scene.followers = [...scene.followers, { seat, x, y, ...follower }];
      scene.supply = add(scene.supply, [seat], -1);
    }
  }
  for (const { seats, points, complete, followers } of scoringsOf(deed)) {
    scene.scores = add(scene.scores, seats, points);
    for (const { seat, x, y } of complete ? followers : []) {
      scene.followers = scene.followers.filter((other) => other.x !== x || other.y !== y);
      scene.supply = add(scene.supply, [seat], 1);
    }
  }
  return scene;
}

function add(counts: number[], seats: Seat[], amount: number): number[] {
  return counts.map((count, seat) => (seats.includes(seat) ? count + amount : count));
}
