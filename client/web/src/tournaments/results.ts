// Words for points and results, and the games sorted into a crosstable's cells.
import type { GameSeat, TournamentGame } from "../generated/protocol";
import { ordinal } from "../widgets/format";

/** To two decimals at most, since a heat gives fractions. */
export function formatPoints(points: number): string {
  return String(Math.round(points * 100) / 100);
}

export function seatOf(game: TournamentGame, entrant: number): GameSeat | undefined {
  return game.seats.find((seat) => seat.entrant === entrant);
}

export function isBye({ seats }: TournamentGame): boolean {
  return seats.length === 1 && seats[0]?.outcome !== "absent";
}

/** How a game came out for one seat: a `mark` for a cell, and the same in `words`. */
export function resultOf(game: TournamentGame, seat: GameSeat): { mark: string; words: string } {
  if (seat.outcome === "absent") return { mark: "−", words: "Did not play" };
  if (game.ended_at_ms === null) return { mark: "•", words: "In play" };
  if (isBye(game)) return { mark: "bye", words: "Bye" };
  if (seat.outcome === "unopposed") return { mark: "+", words: "Won by forfeit" };
  const points = seat.points ?? 0;
  const mark = points === 0.5 ? "½" : formatPoints(points);
  if (game.seats.length > 2) return { mark, words: ordinal(seat.rank ?? 0) };
  return { mark, words: points === 0.5 ? "Tied" : points > 0.5 ? "Won" : "Lost" };
}

/** What an entrant has from these games, and how many of them have ended. */
export function tally(games: TournamentGame[], entrant: number) {
  const ended = games.filter(({ ended_at_ms }) => ended_at_ms !== null);
  const points = ended.reduce((sum, game) => sum + (seatOf(game, entrant)?.points ?? 0), 0);
  return { points, games: ended.length };
}

/** The ended and the open ones in the order of pairing. One that is in both has ended. */
export function allGames(ended: TournamentGame[], open: TournamentGame[]): TournamentGame[] {
  const byNumber = new Map([...open, ...ended].map((game) => [game.number, game]));
  return [...byNumber.values()].sort((a, b) => a.number - b.number);
}

/** For each entrant, their games in each column. */
export type Cells = Map<number, Map<number, TournamentGame[]>>;

type ColumnsOf = (game: TournamentGame, entrant: number, filled: number) => number[];

function sortInto(games: TournamentGame[], columnsOf: ColumnsOf): Cells {
  const cells: Cells = new Map();
  for (const game of games) {
    for (const { entrant } of game.seats) {
      const row = cells.get(entrant) ?? new Map<number, TournamentGame[]>();
      cells.set(entrant, row);
      for (const column of columnsOf(game, entrant, row.size)) {
        if (!row.get(column)?.push(game)) row.set(column, [game]);
      }
    }
  }
  return cells;
}

export const byOpponent = (games: TournamentGame[]) =>
  sortInto(games, ({ seats }, own) => seats.map((it) => it.entrant).filter((it) => it !== own));

export const byRound = (games: TournamentGame[]) => sortInto(games, ({ round }) => [round]);

/** Column n has each entrant's game n, from 0. */
export const inSequence = (games: TournamentGame[]) =>
  sortInto(games, (_game, _entrant, filled) => [filled]);

/** The highest `most` columns that are in use, in ascending order. */
export function lastColumns(cells: Cells, most: number): number[] {
  const used = new Set([...cells.values()].flatMap((row) => [...row.keys()]));
  return [...used].sort((a, b) => a - b).slice(-most);
}
