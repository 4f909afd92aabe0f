// Words tiles, cells and moves for those who do not see the board.
import type { Cell, Move, Point, Tile } from "../../generated/carcassonne";
import type { MatchInfo, Seat } from "../../generated/protocol";
import { plainName } from "../../widgets/player-name";
import { turnPoint } from "./art/geometry";
import { pieceOf } from "./draft";
import { specOf } from "./tiles";
import { type Step, scoringsOf } from "./timeline";
import { describeGoods, describeScoring, EXTRA_TURN, PIECE_TITLES, predicate } from "./wording";

const DIRECTIONS: Record<string, string> = { N: "north", E: "east", S: "south", W: "west" };

/** An edge, or for a half-edge its edge and its side of that. */
function speakPoint(point: Point): string {
  const [edge = "", ...rest] = point;
  const side = rest.find((letter) => letter !== edge);
  return side ? `${DIRECTIONS[edge]} edge, ${DIRECTIONS[side]} half` : `${DIRECTIONS[edge]}`;
}

/** What a tile shows as it lies. The edges that it leaves out are fields. */
export function speakTile(tile: Tile, rot: number): string {
  const { cloister, garden, river, cities, roads, fields } = specOf(tile);
  const reach = (edges: Point[]) => edges.map((it) => speakPoint(turnPoint(it, rot))).join(" and ");
  const having = (mark: string | false | undefined) => (mark ? ` with ${mark}` : "");
  return [
    ...(river ? [`river ${reach(river)}`] : []),
    ...(cloister ? ["cloister"] : []),
    ...cities.map(
      ({ edges, pennant, cathedral, goods }) =>
        `city ${reach(edges)}${having(goods ?? (cathedral ? "cathedral" : pennant && "pennant"))}`,
    ),
    ...roads.map(({ edges, inn }) => `road ${reach(edges)}${having(inn && "inn")}`),
    ...(garden ? ["garden"] : []),
    ...(fields.some(({ half_edges }) => half_edges.length === 0) ? ["inner field"] : []),
  ].join(", ");
}

/** How far a cell lies from the start tile. */
function speakCell({ x, y }: Cell): string {
  const leg = (by: number, up: string, down: string) =>
    by === 0 ? [] : `${Math.abs(by)} ${by > 0 ? up : down}`;
  return [leg(x, "east", "west"), leg(y, "north", "south")].flat().join(", ");
}

function speakClaim({ follower, recall }: Move): string {
  if (!follower) return recall ? "Abbot recalled" : "No follower";
  const { kind, at } = follower;
  const segment = at ? `${kind}, ${speakPoint(at)}` : kind === "field" ? "inner field" : kind;
  return `${PIECE_TITLES[pieceOf(follower)]} on the ${segment}`;
}

export function speakMove(tile: Tile, move: Move): string {
  return `At ${speakCell(move)}: ${speakTile(tile, move.rot)}. ${speakClaim(move)}.`;
}

export function speakStep(info: MatchInfo, { action, scene }: Step): string {
  const name = (seat: Seat) => {
    const occupant = info.seats.find((it) => it.seat === seat);
    return occupant ? plainName(occupant.player) : `Seat ${seat + 1}`;
  };
  if (action.type === "start")
    return `The start tile: ${speakTile(scene.board[0]?.tile ?? "D", 0)}.`;
  if (action.type === "end") {
    const scores = scene.scores.map((score, seat) => `${name(seat)} ${score}`);
    return `Final scores: ${scores.join(", ")}.`;
  }
  const deed = action.type === "final" ? [] : [`${name(action.seat)} ${predicate(action)}.`];
  if (action.type === "placed") {
    deed.push(speakMove(action.tile, action));
    if (action.goods?.length) deed.push(`${describeGoods(action.goods)}.`);
    if (action.extra_turn) deed.push(`${EXTRA_TURN}.`);
  }
  const points = scoringsOf(action).map(
    (it) => `${it.points} for ${it.seats.map(name).join(" and ")}. ${describeScoring(it)}.`,
  );
  return [...deed, ...points].join(" ");
}
