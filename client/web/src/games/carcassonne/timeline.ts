// A game step by step, rebuilt from its log. Events carry their consequences, so this adds up and
// judges nothing.
import type {
  Event,
  Expansion,
  Kind,
  PlacedFollower,
  Scoring,
  View,
} from "../../generated/carcassonne";
import type { Entry, Retirement, Seat, Seq } from "../../generated/protocol";
import { sameCell } from "./draft";
import { specialPieces } from "./sets";
import { startTile, tileCount } from "./tiles";

const FOLLOWERS = 7;

/** What there is to see at one moment. A live view is one too. */
export type Scene = Pick<
  View,
  "board" | "followers" | "scores" | "supply" | "tiles_left" | "pieces" | "goods" | "extra"
>;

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

export function timeline(seats: number, entries: Entry<unknown>[], sets: Expansion[]): Step[] {
  const each = (amount: number): number[] => Array(seats).fill(amount);
  let scene: Scene = {
    board: [{ tile: startTile(sets), x: 0, y: 0, rot: 0, seat: null, follower: null }],
    followers: [],
    scores: each(0),
    supply: each(FOLLOWERS),
    tiles_left: tileCount(sets) - 1,
    pieces: Object.fromEntries(specialPieces(sets).map((piece) => [piece, each(1)])),
    goods: sets.includes("traders") ? { wine: each(0), grain: each(0), cloth: each(0) } : undefined,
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

/** The steps that hold each seat's latest move, with its extra turn. */
export function lastRound(steps: Step[], seats: number): Step[] {
  const moves = steps.flatMap(({ action }, index) =>
    action.type === "placed" && !steps[index - 1]?.scene.extra ? index : [],
  );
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
  if ("drawn" in event || "dealt" in event) return [];
  return event.final_scoring.scored.map((scoring) => ({ type: "final", scoring }));
}

function after(before: Scene, action: StepEvent): Scene {
  const scene = { ...before };
  if (action.type === "discarded" || action.type === "placed") scene.tiles_left--;
  // A discard does not use up an extra turn.
  if (action.type === "final" || action.type === "end") scene.extra = false;
  if (action.type === "retired" && action.seat === scene.board.at(-1)?.seat) scene.extra = false;
  if (action.type === "placed") lay(scene, action);
  for (const { seats, points, complete, followers } of scoringsOf(action)) {
    scene.scores = add(scene.scores, seats, points);
    for (const follower of complete ? followers : []) {
      scene.followers = scene.followers.filter((other) => !sameCell(other, follower));
      restock(scene, follower, 1);
    }
  }
  return scene;
}

function lay(scene: Scene, { seat, tile, x, y, rot, follower, goods, extra_turn }: Placed): void {
  scene.board = [...scene.board, { tile, x, y, rot, seat, follower }];
  scene.extra = extra_turn ?? false;
  if (follower) {
    const placed = { seat, x, y, ...follower };
    scene.followers = [...scene.followers, placed];
    restock(scene, placed, -1);
  }
  for (const kind of goods ?? []) {
    scene.goods &&= { ...scene.goods, [kind]: add(scene.goods[kind] ?? [], [seat], 1) };
  }
}

/** Changes the number of such pieces that their owner has in hand. */
function restock(scene: Scene, { seat, piece = "follower" }: PlacedFollower, by: number): void {
  if (piece === "follower") scene.supply = add(scene.supply, [seat], by);
  else scene.pieces = { ...scene.pieces, [piece]: add(scene.pieces?.[piece] ?? [], [seat], by) };
}

function add(counts: number[], seats: Seat[], amount: number): number[] {
  return counts.map((count, seat) => (seats.includes(seat) ? count + amount : count));
}
