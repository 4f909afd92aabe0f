// Words tiles, cells and moves for those who do not see the board.
import {
  type Cell,
  type Follower,
  type Move,
  type Point,
  TILES,
  type Tile,
} from "../../generated/carcassonne";
import type { MatchInfo, Seat } from "../../generated/protocol";
import { plainName } from "../../widgets/player-name";
import { turnPoint } from "./art/geometry";
import { type Step, scoringsOf } from "./timeline";
import { describeScoring, predicate } from "./wording";

const DIRECTIONS: Record<string, string> = { N: "north", E: "east", S: "south", W: "west" };

/** An edge, or for a half-edge its edge and its side of that. */
function speakPoint(point: Point): string {
  const [edge = "", ...rest] = point;
  const side = rest.find((letter) => letter !== edge);
  return side ? `${DIRECTIONS[edge]} edge, ${DIRECTIONS[side]} half` : `${DIRECTIONS[edge]}`;
}

/** What a tile shows as it lies. The edges that it leaves out are fields. */
export function speakTile(tile: Tile, rot: number): string {
  const { cloister, cities = [], roads = [] } = TILES.find(({ id }) => id === tile) ?? {};
  const reach = (edges: Point[]) => edges.map((it) => speakPoint(turnPoint(it, rot))).join(" and ");
  return [
    ...(cloister ? ["cloister"] : []),
    ...cities.map(({ edges, pennant }) => `city ${reach(edges)}${pennant ? " with pennant" : ""}`),
    ...roads.map(({ edges }) => `road ${reach(edges)}`),
  ].join(", ");
}

/** How far a cell lies from the start tile. */
function speakCell({ x, y }: Cell): string {
  const leg = (by: number, up: string, down: string) =>
    by === 0 ? [] : `${Math.abs(by)} ${by > 0 ? up : down}`;
  return [leg(x, "east", "west"), leg(y, "north", "south")].flat().join(", ");
}

function speakFollower(follower: Follower | null): string {
  if (!follower) return "No follower";
  return `Follower on the ${follower.kind}${follower.at ? `, ${speakPoint(follower.at)}` : ""}`;
}

export function speakMove(tile: Tile, move: Move): string {
  return `At ${speakCell(move)}: ${speakTile(tile, move.rot)}. ${speakFollower(move.follower)}.`;
}

export function speakStep(info: MatchInfo, { action, scene }: Step): string {
  const name = (seat: Seat) => {
    const occupant = info.seats.find((it) => it.seat === seat);
    return occupant ? plainName(occupant.player) : `Seat ${seat + 1}`;
  };
  if (action.type === "start") return `The start tile: ${speakTile("D", 0)}.`;
  if (action.type === "end") {
    const scores = scene.scores.map((score, seat) => `${name(seat)} ${score}`);
    return `Final scores: ${scores.join(", ")}.`;
  }
  const deed = action.type === "final" ? [] : [`${name(action.seat)} ${predicate(action)}.`];
  if (action.type === "placed") deed.push(speakMove(action.tile, action));
  const points = scoringsOf(action).map(
    (it) => `${it.points} for ${it.seats.map(name).join(" and ")}. ${describeScoring(it)}.`,
  );
  return [...deed, ...points].join(" ");
}
