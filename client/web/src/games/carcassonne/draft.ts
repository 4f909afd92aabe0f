// A move in the making. Every step picks among the server's legal moves, so no other can come out.
import type { Cell, Follower, Move, Piece } from "../../generated/carcassonne";

/** In the order in which they are offered. */
const PIECES: Piece[] = ["follower", "big", "abbot", "builder", "pig"];

export function sameCell(a: Cell, b: Cell): boolean {
  return a.x === b.x && a.y === b.y;
}

export function cellKey({ x, y }: Cell): string {
  return `${x},${y}`;
}

/** The cells that take the tile, in reading order. */
export function legalCells(legal: Move[]): Cell[] {
  const cells = new Map(legal.map(({ x, y }) => [cellKey({ x, y }), { x, y }]));
  return [...cells.values()].sort((a, b) => b.y - a.y || a.x - b.x);
}

/** The ways to lay the tile on `cell`, without a piece or a recall. */
export function placements(legal: Move[], cell: Cell): Move[] {
  return legal.filter((move) => sameCell(move, cell) && move.follower === null && !move.recall);
}

/** The tile on `cell`, at `rot` or else turned on clockwise until it fits. */
export function place(legal: Move[], cell: Cell, rot: number): Move | null {
  const turns = (move: Move) => (move.rot - rot) & 3;
  return placements(legal, cell).sort((a, b) => turns(a) - turns(b))[0] ?? null;
}

/** The next rotation that fits. If there is no other, the follower stays too. */
export function rotate(legal: Move[], draft: Move): Move {
  const next = place(legal, draft, draft.rot + 1);
  return next && next.rot !== draft.rot ? next : draft;
}

export function pieceOf({ piece }: Pick<Follower, "piece">): Piece {
  return piece ?? "follower";
}

export function sameSegment(a: Follower | null, b: Follower | null): boolean {
  return a?.kind === b?.kind && a?.at === b?.at;
}

/** The moves that lay the tile as it lies. */
function variants(legal: Move[], draft: Move): Move[] {
  return legal.filter((move) => sameCell(move, draft) && move.rot === draft.rot);
}

/** Those of them that put a piece on `segment`, the plainest piece first. */
function claims(legal: Move[], draft: Move, segment: Follower): Move[] {
  const on = variants(legal, draft).filter(({ follower }) => sameSegment(follower, segment));
  return PIECES.flatMap((piece) => on.filter((move) => places(move, piece)));
}

function places({ follower }: Move, piece: Piece): boolean {
  return follower !== null && pieceOf(follower) === piece;
}

/** The segments that take a piece as the tile lies, each once and with the plainest that it takes. */
export function segments(legal: Move[], draft: Move): Follower[] {
  const all = variants(legal, draft).flatMap(({ follower }) => follower ?? []);
  return all.filter((it) => claims(legal, draft, it)[0]?.follower === it);
}

/** The pieces that may come with the tile as it lies. */
export function pieces(legal: Move[], draft: Move): Piece[] {
  return PIECES.filter((piece) => variants(legal, draft).some((move) => places(move, piece)));
}

/** The drafted piece on `segment`, or else the plainest that may go there. `null` takes it off. */
export function withSegment(legal: Move[], draft: Move, segment: Follower | null): Move {
  if (!segment) return place(legal, draft, draft.rot) ?? draft;
  const moves = claims(legal, draft, segment);
  return moves.find((move) => places(move, pieceOf(draft.follower ?? {}))) ?? moves[0] ?? draft;
}

/** `piece` on the drafted segment, or else on the first that takes it. */
export function withPiece(legal: Move[], draft: Move, piece: Piece): Move {
  const moves = variants(legal, draft).filter((move) => places(move, piece));
  return moves.find(({ follower }) => sameSegment(follower, draft.follower)) ?? moves[0] ?? draft;
}

/** The next segment, and after the last one none. */
export function nextFollower(legal: Move[], draft: Move): Move {
  const all = segments(legal, draft);
  const index = all.findIndex((segment) => sameSegment(segment, draft.follower));
  return withSegment(legal, draft, all[index + 1] ?? null);
}

/** The next piece that may go on the drafted segment, round and round. */
export function nextPiece(legal: Move[], draft: Move): Move {
  const { follower } = draft;
  if (!follower) return nextFollower(legal, draft);
  const moves = claims(legal, draft, follower);
  const index = moves.findIndex((move) => places(move, pieceOf(follower)));
  return moves[(index + 1) % moves.length] ?? draft;
}

export function mayRecall(legal: Move[], draft: Move): boolean {
  return variants(legal, draft).some(({ recall }) => recall);
}

/** The tile as it lies with the abbot's recall, or without it if it has that already. */
export function toggleRecall(legal: Move[], draft: Move): Move {
  if (draft.recall) return withSegment(legal, draft, null);
  return variants(legal, draft).find(({ recall }) => recall) ?? draft;
}

/** The legal cell after `from` in reading order, round and round. */
export function nextCell(legal: Move[], from: Cell | null): Cell | undefined {
  const cells = legalCells(legal);
  return cells[(cells.findIndex((cell) => from && sameCell(cell, from)) + 1) % cells.length];
}

/** The legal cell that lies most nearly from `from` in `direction`. */
export function cellTowards(legal: Move[], from: Cell, direction: Cell): Cell | undefined {
  const ahead = ({ x, y }: Cell) => (x - from.x) * direction.x + (y - from.y) * direction.y;
  const aside = ({ x, y }: Cell) => (x - from.x) * direction.y - (y - from.y) * direction.x;
  const cost = (cell: Cell) => ahead(cell) + 2 * Math.abs(aside(cell));
  return legalCells(legal)
    .filter((cell) => ahead(cell) > 0)
    .sort((a, b) => cost(a) - cost(b))[0];
}
