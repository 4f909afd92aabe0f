// Who has scored what against whom: head to head, or round by round in a Swiss and in heats.
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import type { TournamentGame, TournamentPage, TournamentStanding } from "../generated/protocol";
import { overview } from "../state/client";
import { matchPath } from "../state/route";
import { plainName } from "../widgets/player-name";
import { candidateOf } from "./entrant";
import {
  allGames,
  byOpponent,
  byRound,
  type Cells,
  formatPoints,
  inSequence,
  lastColumns,
  resultOf,
  seatOf,
  tally,
} from "./results";
import { hasHeats, hasRounds } from "./rules";
import { NameCell } from "./standings";

const MOST_OPPONENTS = 20;
const MOST_ROUNDS = 50;
/** A cell with more games than this shows their sum. */
const MOST_MARKS = 2;

interface Grid {
  cells: Cells;
  columns: { key: number; heading: string; hint: string }[];
  isHeadToHead: boolean;
  caption: string;
}

function headToHead({ tournament, standings }: TournamentPage, games: TournamentGame[]): Grid {
  const candidate = tournament.rules.system === "gauntlet" && candidateOf(standings);
  const columns = standings.flatMap((line, row) =>
    row < MOST_OPPONENTS || line === candidate || overview.isMe(line.player)
      ? { key: line.entrant, heading: String(row + 1), hint: plainName(line.player) }
      : [],
  );
  const bound =
    columns.length < standings.length ? ` The first ${MOST_OPPONENTS} entrants have a column.` : "";
  const caption = `A cell has its row's points against the entrant with its column's number, and 4/7 means 4 from 7 games.${bound}`;
  return { cells: byOpponent(games), columns, isHeadToHead: true, caption };
}

function roundByRound({ tournament: { rules } }: TournamentPage, games: TournamentGame[]): Grid {
  const [cells, noun] = hasRounds(rules) ? [byRound(games), "Round"] : [inSequence(games), "Game"];
  const columns = lastColumns(cells, MOST_ROUNDS).map((key) => ({
    key,
    heading: `${noun[0]}${key + 1}`,
    hint: `${noun} ${key + 1}`,
  }));
  const opponent = hasHeats(rules) ? "" : ", and the opponent's number in small";
  const caption = `A cell has the points from one ${noun.toLowerCase()}${opponent}.`;
  return { cells, columns, isHeadToHead: false, caption };
}

export function useGrid(page: TournamentPage, ended: TournamentGame[]): Grid {
  const { rules } = page.tournament;
  const layOut = rules.system === "swiss" || hasHeats(rules) ? roundByRound : headToHead;
  return useMemo(() => layOut(page, allGames(ended, page.open_games)), [page, ended]);
}

interface Props {
  page: TournamentPage;
  grid: Grid;
  lines: TournamentStanding[];
  /** Lists an entrant's games, or only `those`. */
  open(line: TournamentStanding, those?: TournamentGame[]): void;
}

export function Crosstable({ page: { tournament, standings }, grid, lines, open }: Props) {
  const rows = new Map(standings.map(({ entrant }, row) => [entrant, row]));
  const mark = (game: TournamentGame, { entrant }: TournamentStanding) => {
    const [other, ...more] = game.seats.filter((it) => it.entrant !== entrant);
    const row = other && more.length === 0 ? rows.get(other.entrant) : undefined;
    const opponent = row === undefined ? undefined : standings[row];
    return (
      <Mark key={game.number} {...{ game, entrant, opponent }} code={tournament.code}>
        {!grid.isHeadToHead && row !== undefined && <small class="quiet">{row + 1}</small>}
      </Mark>
    );
  };
  const cell = (line: TournamentStanding, column: number) => {
    const games = grid.cells.get(line.entrant)?.get(column) ?? [];
    if (games.length <= MOST_MARKS) return games.map((game) => mark(game, line));
    const sum = tally(games, line.entrant);
    return (
      <button type="button" class="plain mark" onClick={() => open(line, games)}>
        {formatPoints(sum.points)}
        <small class="quiet">/{sum.games}</small>
      </button>
    );
  };
  return (
    <table class="entrant-table crosstable" aria-label="Crosstable">
      <thead>
        <tr>
          <th>No.</th>
          <th>Entrant</th>
          <th>Points</th>
          {grid.columns.map(({ key, heading, hint }) => (
            <th key={key} title={hint}>
              {heading}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {lines.map((line) => (
          <tr key={line.entrant} aria-current={overview.isMe(line.player)}>
            <td class="quiet">{(rows.get(line.entrant) ?? 0) + 1}</td>
            <NameCell line={line} open={open} />
            <td>
              <strong>{formatPoints(line.points)}</strong>
            </td>
            {grid.columns.map(({ key }) => (
              <td key={key} class={grid.isHeadToHead && key === line.entrant ? "self" : undefined}>
                {cell(line, key)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

interface MarkProps {
  game: TournamentGame;
  entrant: number;
  opponent: TournamentStanding | undefined;
  code: string | null;
  children: ComponentChildren;
}

function Mark({ game, entrant, opponent, code, children }: MarkProps) {
  const seat = seatOf(game, entrant);
  if (!seat) return null;
  const { mark, words } = resultOf(game, seat);
  const title = opponent ? `${words} against ${plainName(opponent.player)}` : words;
  const points = seat.points ?? 0.5;
  const tone = points > 0.5 ? "mark gain" : points < 0.5 ? "mark loss" : "mark";
  const href = game.match_id === null ? undefined : matchPath(game.match_id, code);
  return (
    <a class={tone} href={href} title={title}>
      {mark}
      {children}
    </a>
  );
}
