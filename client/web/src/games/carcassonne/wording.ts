// Words Carcassonne's moves and scores.
import type {
  Follower,
  Goods,
  Kind,
  Move,
  Piece,
  Scoring,
  Tile,
} from "../../generated/carcassonne";
import type { Seat } from "../../generated/protocol";
import { sum } from "../../maths";
import { count } from "../../widgets/format";
import type { Xy } from "./art/geometry";
import { spot } from "./art/survey";
import { pieceOf } from "./draft";
import type { Missed } from "./missed";
import { GOODS } from "./sets";
import type { StepEvent } from "./timeline";

export const KIND_TITLES: Record<Kind, string> = {
  city: "City",
  road: "Road",
  field: "Field",
  cloister: "Cloister",
  garden: "Garden",
  river: "River",
  goods: "Goods",
};

export const PIECE_TITLES: Record<Piece, string> = {
  follower: "Follower",
  big: "Big follower",
  abbot: "Abbot",
  builder: "Builder",
  pig: "Pig",
};

const VOTES: Record<Piece, number> = { follower: 1, big: 2, abbot: 1, builder: 0, pig: 0 };

/** What a seat does in a step. */
export function predicate(action: Extract<StepEvent, { seat: number }>): string {
  if (action.type === "discarded") return "discards a tile that fits nowhere";
  if (action.type === "retired") return action.why === "resigned" ? "resigns" : "forfeits on time";
  if (action.timeout) return "has the tile laid by the server";
  if (action.recall) return "recalls the abbot";
  if (!action.follower) return "lays a tile";
  const [{ kind }, piece] = [action.follower, pieceOf(action.follower)];
  if (piece === "builder" || piece === "pig") return `puts the ${piece} on a ${kind}`;
  const claim = `${kind === "field" ? "farms" : "claims"} a ${kind}`;
  return piece === "follower" ? claim : `${claim} with the ${PIECE_TITLES[piece].toLowerCase()}`;
}

/** The tokens that a move takes, counted by kind. */
export function describeGoods(taken: Goods[]): string {
  const counts = GOODS.map((kind) => [taken.filter((it) => it === kind).length, kind] as const);
  return `Takes ${counts.flatMap(([tokens, kind]) => (tokens > 0 ? `${tokens} ${kind}` : [])).join(", ")}`;
}

export const EXTRA_TURN = "The builder earns an extra turn";

/** How a better move differs from the one that was made. */
export function describeMissed({ made, better, tile, points }: Missed): string {
  const elsewhere = better.x !== made.x || better.y !== made.y;
  const change = elsewhere ? "elsewhere" : better.rot === made.rot ? "the same" : "turned";
  const laid = tile === made.tile ? `the tile ${change}` : "another tile of the hand";
  return `Better by about ${count(Math.round(points), "point")}: ${laid}, with ${describeClaim(better)}`;
}

function describeClaim({ follower, recall }: Move): string {
  if (!follower) return recall ? "the abbot recalled" : "no follower";
  const piece = pieceOf(follower);
  const name = piece === "follower" ? "a follower" : `the ${PIECE_TITLES[piece].toLowerCase()}`;
  return `${name} on a ${follower.kind}`;
}

/** What was scored, and what the points were counted from. */
export function describeScoring(scoring: Scoring): string {
  const { kind, complete, tiles, pennants, cities, points, bonus } = scoring;
  if (kind === "goods") return `Most ${scoring.goods}: ${count(scoring.tokens ?? 0, "token")}`;
  const each = (items: number) => (items > 0 ? ` × ${points / items}` : "");
  const feature = complete || kind === "field" ? KIND_TITLES[kind] : `Unfinished ${kind}`;
  const title =
    bonus === "recall"
      ? `Abbot recalled from a ${kind}`
      : bonus
        ? `${feature} with ${bonus}`
        : feature;
  if (kind === "field") {
    return `${title}: ${count(cities, "finished city", "finished cities")}${each(cities)}`;
  }
  if (kind === "cloister" || kind === "garden") {
    return `${title}: itself + ${count(tiles - 1, "neighbour")}`;
  }
  if (points === 0) return `${title}: pays nothing`;
  const rate = points === tiles + pennants ? "" : each(tiles + pennants);
  const parts = `${count(tiles, "tile")}${pennants > 0 ? ` + ${count(pennants, "pennant")}` : ""}`;
  return `${title}: ${pennants > 0 && rate ? `(${parts})` : parts}${rate}`;
}

function votes({ followers }: Scoring, seat: Seat): number {
  return sum(followers.map((it) => (it.seat === seat ? VOTES[pieceOf(it)] : 0)));
}

/** The seats with followers on it that this scoring does not pay. */
function unpaid(scoring: Scoring): Seat[] {
  const present = new Set(scoring.followers.map(({ seat }) => seat));
  return [...present].filter((seat) => !scoring.seats.includes(seat) && votes(scoring, seat) > 0);
}

/** The seats that had followers on it and got nothing. */
export function outvoted(scoring: Scoring): Seat[] {
  const most = votes(scoring, scoring.seats[0] ?? 0);
  return unpaid(scoring).filter((seat) => scoring.kind !== "field" || votes(scoring, seat) < most);
}

/** A field pays seats with a pig and seats without in two scorings, and is shared all the same. */
export function isShared(scoring: Scoring): boolean {
  return scoring.seats.length > 1 || unpaid(scoring).length > outvoted(scoring).length;
}

/** Names a segment so that it differs from the others on offer. */
export function segmentLabel(tile: Tile, rot: number, segment: Follower, all: Follower[]): string {
  const { kind, at } = segment;
  if (kind === "field" && at === null) return "Inner field";
  const hasTwin = all.filter((other) => other.kind === kind).length > 1;
  return hasTwin ? `${KIND_TITLES[kind]} ${bearing(spot(tile, rot, segment))}` : KIND_TITLES[kind];
}

const BEARINGS = ["→", "↘", "↓", "↙", "←", "↖", "↑", "↗"];

/** An arrow from the middle of the tile to a spot. */
function bearing([x, y]: Xy): string {
  return BEARINGS[Math.round(Math.atan2(y - 50, x - 50) / (Math.PI / 4)) & 7] ?? "";
}
