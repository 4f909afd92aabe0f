// The card with a tournament's table or crosstable, a page at a time, and its downloads.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { TournamentGame, TournamentPage, TournamentStanding } from "../generated/protocol";
import { fetchCsv } from "../net/tournaments";
import { overview } from "../state/client";
import { Action } from "../widgets/action";
import { saveFile } from "../widgets/save-file";
import { columnsOf } from "./columns";
import { Crosstable, useGrid } from "./crosstable";
import type { TournamentFeed } from "./feed";
import { EntrantDialog } from "./games";
import { KEPT_GAMES } from "./history";
import { mayRemove, RemoveButton, RemoveDialog } from "./organiser";
import { Paged } from "./pager";
import { ColumnKey, Standings } from "./standings";

const PAGE_LINES = 50;
const VIEWS = ["Table", "Crosstable"] as const;

interface Props {
  feed: TournamentFeed;
  page: TournamentPage;
}

interface ViewProps extends Props {
  lines: TournamentStanding[];
  open(line: TournamentStanding, those?: TournamentGame[]): void;
}

export function TableCard({ feed, page }: Props) {
  const [view, setView] = useState<(typeof VIEWS)[number]>("Table");
  const [search, setSearch] = useState("");
  const [opened, setOpened] = useState<{ line: TournamentStanding; those?: TournamentGame[] }>();
  const { tournament: info, standings } = page;
  const wanted = search.trim().toLowerCase();
  const lines = standings.filter(({ player }) => player.name.toLowerCase().includes(wanted));
  const View = view === "Table" ? TableView : CrosstableView;
  const download = (table: "standings" | "games") => async () => {
    const csv = await fetchCsv(info, table);
    // Without a byte order mark, Excel does not take it for UTF-8.
    saveFile(`${info.id}-${table}.csv`, new Blob(["\ufeff", csv], { type: csv.type }));
  };
  return (
    <section class="card" aria-label="Standings">
      <div class="heading-row">
        <div class="buttons grow">
          {VIEWS.map((it) => (
            <button key={it} type="button" aria-pressed={it === view} onClick={() => setView(it)}>
              {it}
            </button>
          ))}
        </div>
        {(standings.length > PAGE_LINES || search) && (
          <input
            type="search"
            aria-label="Find an entrant"
            placeholder="Find an entrant"
            value={search}
            onInput={({ currentTarget }) => setSearch(currentTarget.value)}
          />
        )}
      </div>
      {lines.length > 0 ? (
        <View {...{ feed, page, lines }} open={(line, those) => setOpened({ line, those })} />
      ) : (
        <p class="empty">{wanted ? "No entrant has such a name." : "Nobody has entered yet."}</p>
      )}
      {info.games > 0 && (
        <div class="buttons end">
          <Action class="small" run={download("standings")}>
            Table as CSV
          </Action>
          <Action class="small" run={download("games")}>
            Games as CSV
          </Action>
        </div>
      )}
      {opened && (
        <EntrantDialog {...opened} feed={feed} info={info} close={() => setOpened(undefined)} />
      )}
    </section>
  );
}

function TableView({ feed, page: { tournament: info, standings }, lines, open }: ViewProps) {
  const [leaving, setLeaving] = useState<TournamentStanding>();
  const columns = columnsOf(info.rules, standings);
  const end = (line: TournamentStanding) => (
    <RemoveButton feed={feed} line={line} ask={() => setLeaving(line)} />
  );
  return (
    <>
      <Pages lines={lines}>
        {(shown) => (
          <Standings
            lines={shown}
            columns={columns}
            open={open}
            end={mayRemove(info) ? end : undefined}
          />
        )}
      </Pages>
      <ColumnKey columns={columns} />
      {leaving && <RemoveDialog feed={feed} line={leaving} close={() => setLeaving(undefined)} />}
    </>
  );
}

function CrosstableView({ feed, page, lines, open }: ViewProps) {
  const grid = useGrid(page, feed.games.value);
  return (
    <>
      <Pages lines={lines}>
        {(shown) => <Crosstable page={page} grid={grid} lines={shown} open={open} />}
      </Pages>
      <small class="quiet">
        {grid.caption} + is a win by forfeit, − a game that was missed, and • one in play. A result
        leads to its game.
        {page.tournament.games > KEPT_GAMES &&
          ` Only the latest ${KEPT_GAMES} games are counted here. The CSV has all.`}
      </small>
    </>
  );
}

interface PagesProps {
  lines: TournamentStanding[];
  children(shown: TournamentStanding[]): ComponentChildren;
}

/** The viewer's own line is on every page. */
function Pages({ lines, children }: PagesProps) {
  const withOwn = (shown: TournamentStanding[]) =>
    lines.filter((line) => shown.includes(line) || overview.isMe(line.player));
  return (
    <Paged items={lines} size={PAGE_LINES}>
      {(shown) => <div class="sideways">{children(withOwn(shown))}</div>}
    </Paged>
  );
}
