// A game step by step, rebuilt from its log. Events carry their consequences, so this adds up and
// judges nothing.
import { type Event, type Kind, type Scoring, TILES, type View } from "../../generated/carcassonne";
import type { Entry, Retirement, Seat, Seq } from "../../generated/protocol";

const FOLLOWERS = 7;

/** What there is to see at one moment. A live view is one too. */
export type Scene = Pick<View, "board" | "followers" | "scores" | "supply" | "tiles_left">;

type Placed = Extract<Event, { placed: unknown }>["placed"];
type Discarded = Extract<Event, { discarded: unknown }>["discarded"];

export type StepEvent =
  | { type: "start" }
  | ({ type: "placed"; timeout: boolean } & Placed)
  | ({ type: "discarded" } & Discarded)
  | { type: "retired"; seat: Seat; why: Retirement }
  | { type: "final"; scoring: Scoring }
  | { type: "end" };

export interface Step {
  /** The entry that it comes from. */
  seq: Seq;
  action: StepEvent;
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
  const steps: Step[] = [{ seq: 0, action: { type: "start" }, scene }];
  for (const entry of entries as Entry<Event>[]) {
    for (const action of stepEvents(entry)) {
      scene = after(scene, action);
      steps.push({ seq: entry.seq, action, scene });
    }
  }
  return steps;
}

export function scoringsOf(action: StepEvent): Scoring[] {
  if (action.type === "placed") return action.scored;
  return action.type === "final" ? [action.scoring] : [];
}

/** The steps that hold each seat's latest move. */
export function lastRound(steps: Step[], seats: number): Step[] {
  const moves = steps.flatMap(({ action }, index) => (action.type === "placed" ? index : []));
  return steps.slice(moves.at(-seats) ?? 0);
}

/** What `seat` was paid for one kind of feature. */
export function pointsFrom(steps: Step[], seat: Seat, kind: Kind) {
  const paid = { inPlay: 0, atEnd: 0 };
  for (const { action } of steps) {
    for (const scoring of scoringsOf(action)) {
      if (scoring.kind === kind && scoring.seats.includes(seat))
        paid[action.type === "final" ? "atEnd" : "inPlay"] += scoring.points;
    }
  }
  return paid;
}

function stepEvents({ body }: Entry<Event>): StepEvent[] {
  if ("moved" in body) return stepEventsOf(body.moved.event, body.moved.timeout);
  if ("happened" in body) return stepEventsOf(body.happened, false);
  if ("retired" in body) return [{ type: "retired", ...body.retired }];
  return "ended" in body ? [{ type: "end" }] : [];
}

function stepEventsOf(event: Event, timeout: boolean): StepEvent[] {
  if ("placed" in event) return [{ type: "placed", timeout, ...event.placed }];
  if ("discarded" in event) return [{ type: "discarded", ...event.discarded }];
  if ("drawn" in event) return [];
  return event.final_scoring.scored.map((scoring) => ({ type: "final", scoring }));
}

function after(before: Scene, action: StepEvent): Scene {
  const scene = { ...before };
  if (action.type === "discarded" || action.type === "placed") scene.tiles_left--;
  if (action.type === "placed") {
    const { seat, tile, x, y, rot, follower } = action;
    scene.board = [...scene.board, { tile, x, y, rot, seat, follower }];
    if (follower) {
      scene.followers = [...scene.followers, { seat, x, y, ...follower }];
      scene.supply = add(scene.supply, [seat], -1);
    }
  }
  for (const { seats, points, complete, followers } of scoringsOf(action)) {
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
