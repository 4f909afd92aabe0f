// The page `/tournaments/ID`: a tournament's rules, table and games, and the viewer's part in it.
import type { TournamentKey } from "../net/tournaments";
import { tournamentPath } from "../state/route";
import { useAnswerCalls } from "../tournaments/calls";
import { useTournament } from "../tournaments/feed";
import { GameCards } from "../tournaments/games";
import { Countdown, describeTournament, Remarks, StatusLine } from "../tournaments/heading";
import { OrganiserControls } from "../tournaments/organiser";
import { OwnEntry } from "../tournaments/own-entry";
import { explainRules } from "../tournaments/rules";
import { Sharing } from "../tournaments/sharing";
import { TableCard } from "../tournaments/table-card";
import { TestBar } from "../tournaments/test-bar";
import { Unavailable } from "../tournaments/unavailable";
import { PlayerLink } from "../widgets/player-name";
import { useTitle } from "../widgets/title";

export function TournamentPage({ id, code }: TournamentKey) {
  const feed = useTournament({ id, code }, { withGames: true });
  const page = feed.refusal.value ? null : feed.page.value;
  useTitle(page?.tournament.title ?? "Tournament");
  useAnswerCalls(id);
  if (!page)
    return <Unavailable feed={feed} code={code} pathWith={(it) => tournamentPath(id, it)} />;
  const info = page.tournament;
  return (
    <main class="page tournament">
      <section class="card">
        <div class="heading-row">
          <div class="tournament-row grow">
            <h1>
              <bdi class="user-text">{info.title}</bdi>
            </h1>
            <StatusLine info={info} />
            <span class="quiet user-text">{describeTournament(info)}</span>
          </div>
          <Countdown feed={feed} info={info} />
        </div>
        <Remarks feed={feed} info={info} />
        <OrganiserControls feed={feed} info={info} />
      </section>
      <OwnEntry feed={feed} page={page} />
      <TestBar page={page} />
      <TableCard feed={feed} page={page} />
      <GameCards feed={feed} page={page} />
      <div class="pair">
        <section class="card" aria-label="Rules">
          <h2>Rules</h2>
          <ul class="rule-list">
            {explainRules(info.rules).map((rule) => (
              <li key={rule}>{rule}</li>
            ))}
          </ul>
          {info.organiser && (
            <p>
              Organised by <PlayerLink player={info.organiser} />
            </p>
          )}
        </section>
        <Sharing info={info} />
      </div>
    </main>
  );
}
