// The page of a match that is waiting for players.
import { findGame } from "../catalogue/games";
import type { MatchInfo, Player, Request, Seat } from "../generated/protocol";
import { useBots } from "../lobby/listings";
import { describeMatch } from "../lobby/match-list";
import { OptionNotes } from "../lobby/option-notes";
import { decline, invite, joinMatch } from "../lobby/seating";
import { account, connection, overview } from "../state/client";
import type { MatchFeed } from "../state/feed";
import { navigate } from "../state/route";
import { Action } from "../widgets/action";

import { PlayerLink } from "../widgets/player-name";
import { SeatBadge } from "../widgets/seat";
import { attempt } from "../widgets/toasts";
import { Chat } from "./chat";
import { Inviting, SentInvitations } from "./inviting";
import { Notices } from "./notices";

export function WaitingRoom({ feed, info }: { feed: MatchFeed; info: MatchInfo }) {
  const seat = feed.seat.value;
  const creator = info.creator === account.player.value?.id;
  const about = overview.invitations.value.filter((it) => it.invitation.match_id === info.id);
  const offer = about.find((it) => overview.offers.value.includes(it));
  // The seats of a challenge or a rematch are meant for those who were asked.
  const isKept = about.some(
    ({ kind, state }) => kind === "rematch" || (kind === "challenge" && state === "offered"),
  );
  const host = (creator || seat !== null) && !isKept;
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
        <OptionNotes fields={findGame(info.game)?.options ?? []} options={info.options} />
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
        <SentInvitations info={info} />
        <div class="buttons">
          {seat === null && !findGame(info.game)?.botsOnly && (
            <Action
              class="primary"
              run={() => joinMatch(info.id, info.code, offer?.invitation.seat)}
            >
              Take a seat
            </Action>
          )}
          {offer && <Action run={() => decline(offer).then(() => navigate("/"))}>Decline</Action>}
          {seat !== null && !creator && <Action run={leave(seat)}>Leave</Action>}
          {(creator || account.admin.value) && <Action run={cancel}>Cancel the match</Action>}
        </div>
        {seat !== null && (
          <p class="quiet">
            You may leave this page. When the match starts, it waits for you under Your games, and
            no clock runs until you open it.
          </p>
        )}
      </section>
      {host && (
        <section class="card">
          <h2>Invite a friend</h2>
          <p class="quiet">
            Whoever opens this link can take a seat. Play starts when all are taken.
          </p>
          <Inviting info={info} />
        </section>
      )}
      <section class="card">
        <h2>Chat</h2>
        <Chat feed={feed} />
      </section>
    </main>
  );
}
