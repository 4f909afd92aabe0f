// Words Carcassonne's moves and scores.
import type { Kind, Scoring } from "../../generated/carcassonne";
import { count } from "../../widgets/format";
import type { Xy } from "./art/geometry";
import type { Missed } from "./missed";
import type { StepEvent } from "./timeline";

export const KIND_TITLES: Record<Kind, string> = {
  city: "City",
  road: "Road",
  field: "Field",
  cloister: "Cloister",
};

const CLAIMS: Record<Kind, string> = {
  city: "claims a city",
  road: "claims a road",
  field: "farms a field",
  cloister: "claims a cloister",
};

/** What a seat does in a step. */
export function predicate(action: Extract<StepEvent, { seat: number }>): string {
  if (action.type === "discarded") return "draws a tile that fits nowhere";
  if (action.type === "retired") return action.why === "resigned" ? "resigns" : "forfeits on time";
  if (action.timeout) return "has the tile laid by the server";
  return action.follower ? CLAIMS[action.follower.kind] : "lays a tile";
}

/** How a better move differs from the one that was made. */
export function describeMissed({ made, better, points }: Missed): string {
  const { x, y, rot, follower } = better;
  const tile =
    x !== made.x || y !== made.y ? "elsewhere" : rot === made.rot ? "the same" : "turned";
  const claim = follower ? `a follower on a ${follower.kind}` : "no follower";
  return `Better by about ${count(Math.round(points), "point")}: the tile ${tile}, with ${claim}`;
}

/** What was scored, and what the points were counted from. */
export function describeScoring({
  kind,
  complete,
  tiles,
  pennants,
  cities,
  points,
}: Scoring): string {
  const each = (items: number) => (items > 0 ? ` × ${points / items}` : "");
  if (kind === "field") {
    return `Field: ${count(cities, "finished city", "finished cities")}${each(cities)}`;
  }
  const title = complete ? KIND_TITLES[kind] : `Unfinished ${kind}`;
  if (kind === "cloister") return `${title}: itself + ${count(tiles - 1, "neighbour")}`;
  const rate = points === tiles + pennants ? "" : each(tiles + pennants);
  const parts = `${count(tiles, "tile")}${pennants > 0 ? ` + ${count(pennants, "pennant")}` : ""}`;
  return `${title}: ${pennants > 0 && rate ? `(${parts})` : parts}${rate}`;
}

/** The seats that had followers on it and got nothing. */
export function outvoted({ followers, seats }: Scoring): number[] {
  return [...new Set(followers.map(({ seat }) => seat))].filter((seat) => !seats.includes(seat));
}

const BEARINGS = ["→", "↘", "↓", "↙", "←", "↖", "↑", "↗"];

/** An arrow from the middle of the tile to a spot, which tells two fields apart. */
export function bearing([x, y]: Xy): string {
  return BEARINGS[Math.round(Math.atan2(y - 50, x - 50) / (Math.PI / 4)) & 7] ?? "";
}
