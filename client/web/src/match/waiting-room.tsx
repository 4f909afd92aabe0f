// The page of a match that is waiting for players.
import { findGame } from "../catalogue/games";
import type { MatchInfo, Player, Request, Seat } from "../generated/protocol";
import { useBots } from "../lobby/listings";
import { describeMatch } from "../lobby/match-list";
import { invite, joinMatch } from "../lobby/seating";
import { account, connection, inbox } from "../state/client";
import type { MatchFeed } from "../state/feed";
import { matchPath, navigate } from "../state/route";
import { Action } from "../widgets/action";
import { Copyable } from "../widgets/copyable";
import { isBot, PlayerLink } from "../widgets/player-name";
import { PlayerSearch } from "../widgets/player-search";
import { SeatBadge } from "../widgets/seat";
import { attempt } from "../widgets/toasts";
import { Chat } from "./chat";
import { Notices } from "./notices";

export function WaitingRoom({ feed, info }: { feed: MatchFeed; info: MatchInfo }) {
  const seat = feed.seat.value;
  const creator = info.creator === account.player.value?.id;
  const host = creator || seat !== null;
  const bots = useBots(info.game);
  const ask = (player: Player, place: Seat | null) => invite(info.id, player, place);
  const exitBy = (request: Request) => () => connection.ask(request).then(() => navigate("/"));
  const leave = (seat: Seat) => exitBy({ leave: { match_id: info.id, seat } });
  const cancel = exitBy({ abort: { match_id: info.id } });

  return (
    <main class="page narrow waiting-room">
      <section class="card">
        <h1>{seat === null ? "A seat is free" : "Waiting for players"}</h1>
        <p class="quiet">{describeMatch(info)}</p>
        <p>{findGame(info.game)?.goal?.(info, seat)}</p>
        <Notices info={info} />
        <ol class="rows">
          {Array.from({ length: info.size }, (_, place) => {
            const occupant = info.seats.find((it) => it.seat === place);
            return (
              <li key={place}>
                <SeatBadge seat={place} />
                {occupant ? <PlayerLink {...occupant} /> : <span class="quiet grow">Free</span>}
                {!occupant && host && bots.length > 0 && (
                  <select
                    aria-label={`A bot for seat ${place + 1}`}
                    onChange={({ currentTarget: select }) => {
                      const bot = bots.find(({ player }) => String(player.id) === select.value);
                      if (bot) attempt(() => ask(bot.player, place));
                      select.value = "";
                    }}
                  >
                    <option value="">Add a bot…</option>
                    {bots.map(({ player }) => (
                      <option key={player.id} value={player.id}>
                        {player.name}
                      </option>
                    ))}
                  </select>
                )}
              </li>
            );
          })}
        </ol>
        <BotAnswers sinceMs={info.created_at_ms} />
        <div class="buttons">
          {seat === null && !findGame(info.game)?.botsOnly && (
            <Action class="primary" run={() => joinMatch(info.id, info.code)}>
              Take a seat
            </Action>
          )}
          {seat !== null && !creator && <Action run={leave(seat)}>Leave</Action>}
          {(creator || account.admin.value) && <Action run={cancel}>Cancel the match</Action>}
        </div>
      </section>
      {host && (
        <section class="card">
          <h2>Invite a friend</h2>
          <p class="quiet">
            Whoever opens this link can take a seat. Play starts when all are taken.
          </p>
          <Copyable
            label="Invitation link"
            text={location.origin + matchPath(info.id, info.code)}
          />
          <PlayerSearch end={(player) => <Action run={() => ask(player, null)}>Invite</Action>} />
        </section>
      )}
      <section class="card">
        <h2>Chat</h2>
        <Chat feed={feed} />
      </section>
    </main>
  );
}

/** A bot declines by letter, which whoever waits for it must not miss. */
function BotAnswers({ sinceMs }: { sinceMs: number }) {
  return (
    <div role="status">
      {inbox.letters.value.map(
        ({ id, from, at_ms, content }) =>
          isBot(from) &&
          at_ms >= sinceMs &&
          "text" in content && (
            <p key={id}>
              <PlayerLink player={from} /> <bdi>{content.text}</bdi>
            </p>
          ),
      )}
    </div>
  );
}
