// The page `/tournaments/ID/projector`: a tournament in large type, for a room to read.
import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { TournamentKey } from "../net/tournaments";
import { queue } from "../state/client";
import { projectorPath, tournamentPath } from "../state/route";
import { columnsOf } from "../tournaments/columns";
import { useTournament } from "../tournaments/feed";
import { Pairing } from "../tournaments/games";
import { Countdown, Remarks, StatusLine } from "../tournaments/heading";
import { pageOf } from "../tournaments/pager";
import { Standings } from "../tournaments/standings";
import { takesEntries } from "../tournaments/status";
import { Unavailable } from "../tournaments/unavailable";
import { Action } from "../widgets/action";
import { useTitle } from "../widgets/title";
import { attempt } from "../widgets/toasts";
import "../tournaments/projector.css";

const TURN_MS = 8000;
const LINES = 10;
const COLUMNS = 2;
/** So many names of a heat fit on a line. */
const NAMES_IN_LINE = 2;

export function ProjectorPage({ id, code }: TournamentKey) {
  const feed = useTournament({ id, code }, { withGames: false });
  const page = feed.refusal.value ? null : feed.page.value;
  useTitle(page?.tournament.title ?? "Tournament");
  // A quick match would take the screen from the room.
  useEffect(() => void attempt(() => queue.leave()), []);
  if (!page)
    return <Unavailable feed={feed} code={code} pathWith={(it) => projectorPath(id, it)} />;
  const { tournament: info, standings, open_games } = page;
  const columns = columnsOf(info.rules, standings).slice(0, COLUMNS);
  const path = tournamentPath(id, info.code);
  const gamesShown = Math.max(1, Math.floor(LINES / Math.ceil(info.rules.seats / NAMES_IN_LINE)));
  return (
    <main class="projector">
      <header>
        <div class="grow">
          <h1>
            <bdi class="user-text">{info.title}</bdi>
          </h1>
          <StatusLine info={info} />
        </div>
        <Remarks feed={feed} info={info} />
        <Countdown feed={feed} info={info} />
      </header>
      <div class="boards">
        <Board title="Table" items={standings} size={LINES} none="Nobody has entered yet.">
          {(lines) => <Standings lines={lines} columns={columns} />}
        </Board>
        {info.status === "running" && (
          <Board title="In play" items={open_games} size={gamesShown} none="No game is in play.">
            {(games) =>
              games.map((game) => (
                <Pairing key={game.number} game={game} entrants={feed.entrants.value} />
              ))
            }
          </Board>
        )}
      </div>
      <footer>
        <p class="grow">
          {takesEntries(info, "people") ? "Join at" : "Follow at"}{" "}
          <strong>{location.origin + path}</strong>
        </p>
        <div class="buttons">
          {document.fullscreenEnabled && <Action run={toggleFullScreen}>Full screen</Action>}
          <a class="button" href={path}>
            Back to the tournament
          </a>
        </div>
      </footer>
    </main>
  );
}

function toggleFullScreen(): Promise<void> {
  return document.fullscreenElement
    ? document.exitFullscreen()
    : document.documentElement.requestFullscreen();
}

interface BoardProps<T> {
  title: string;
  items: T[];
  size: number;
  none: string;
  children(shown: T[]): ComponentChildren;
}

/** A list that turns its own pages. */
function Board<T>({ title, items, size, none, children }: BoardProps<T>) {
  const [turns, setTurns] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTurns((turns) => turns + 1), TURN_MS);
    return () => clearInterval(timer);
  }, []);
  const { pages } = pageOf(items, size, 0);
  const { shown, range } = pageOf(items, size, turns % pages);
  return (
    <section class="card" aria-label={title}>
      <h2>
        {title} {pages > 1 && <small class="quiet">{range}</small>}
      </h2>
      {items.length > 0 ? children(shown) : <p class="empty">{none}</p>}
    </section>
  );
}
