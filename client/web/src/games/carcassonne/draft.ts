// A move in the making. Every step picks among the server's legal moves, so no other can come out.
import type { Cell, Follower, Move } from "../../generated/carcassonne";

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

/** The ways to lay the tile on `cell`, without a follower. */
export function placements(legal: Move[], cell: Cell): Move[] {
  return legal.filter((move) => sameCell(move, cell) && move.follower === null);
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

/** The followers that may come with the tile as it lies. */
export function followers(legal: Move[], draft: Move): Follower[] {
  return legal.flatMap((move) =>
    sameCell(move, draft) && move.rot === draft.rot && move.follower ? [move.follower] : [],
  );
}

export function sameFollower(a: Follower | null, b: Follower | null): boolean {
  return a?.kind === b?.kind && a?.at === b?.at;
}

/** The next follower, and after the last one none. */
export function nextFollower(legal: Move[], draft: Move): Move {
  const all = followers(legal, draft);
  const index = all.findIndex((follower) => sameFollower(follower, draft.follower));
  return { ...draft, follower: all[index + 1] ?? null };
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
