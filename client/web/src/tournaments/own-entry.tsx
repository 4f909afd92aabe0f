// The viewer's own part in a tournament: entering, pausing and leaving, and what happens next.
import { useEffect } from "preact/hooks";
import type { TournamentInfo, TournamentPage, TournamentStanding } from "../generated/protocol";
import { account, news, overview } from "../state/client";
import { matchPath } from "../state/route";
import { Action } from "../widgets/action";
import { count, ordinal } from "../widgets/format";
import type { TournamentFeed } from "./feed";
import { ownOpenGame, prospect } from "./prospect";
import { formatPoints } from "./results";
import { isOver, takesEntries } from "./status";

export function OwnEntry({ feed, page }: { feed: TournamentFeed; page: TournamentPage }) {
  const { tournament: info, open_games } = page;
  const { own, rules } = info;
  const matchId = ownOpenGame(info, open_games)?.match_id;
  // A node that crashes may take the word of a new game with it.
  useEffect(() => {
    if (matchId && overview.matches.peek().every((it) => it.info.id !== matchId))
      overview.refresh();
  }, [matchId]);
  // This page tells how the viewer's games came out, so no banner need tell it later.
  const ended = news.ended.value.filter((id) => feed.games.value.some((it) => it.match_id === id));
  useEffect(() => {
    for (const id of ended) news.dismissMatch(id);
  }, [ended.join()]);
  if (!own && (isOver(info) || rules.open_to === "bots" || rules.own_bots)) return null;
  return (
    <section class="card own-entry" aria-label="Your part">
      <div class="grow">
        {own && <OwnScore own={own} />}
        <p role="status">{prospect(info, open_games, feed.games.value)}</p>
        {own?.state === "active" && !isOver(info) && (
          <small class="quiet">
            This page takes you to each game by itself. On the site's other pages a banner calls
            you.
          </small>
        )}
      </div>
      <div class="buttons">
        {matchId && (
          <a class="button primary" href={matchPath(matchId, info.code)}>
            Go to your game
          </a>
        )}
        {!isOver(info) && <EntryButtons feed={feed} info={info} />}
      </div>
    </section>
  );
}

function OwnScore({ own: { place, points } }: { own: TournamentStanding }) {
  if (place === null) return null;
  return (
    <h2>
      You are {ordinal(place)}, with {count(Number(formatPoints(points)), "point")}
    </h2>
  );
}

function EntryButtons({ feed, info }: { feed: TournamentFeed; info: TournamentInfo }) {
  const state = info.own?.state;
  const enter = (label: string) => (
    <Action class="primary" run={() => account.require().then(() => feed.order("enter"))}>
      {label}
    </Action>
  );
  if (state === "removed") return null;
  if (state === undefined || state === "withdrawn")
    return takesEntries(info, "people") ? enter(state ? "Enter again" : "Enter") : null;
  return (
    <>
      {state === "active" ? (
        <Action run={() => feed.order("take_break")}>Take a break</Action>
      ) : (
        enter("Come back")
      )}
      <Action question="Withdraw from this tournament?" run={() => feed.order("withdraw")}>
        Withdraw
      </Action>
    </>
  );
}
