// The page `/`: starting, joining and watching matches.
import type { ComponentChildren } from "preact";
import type { Game, Plan } from "../catalogue/game";
import { GameChoice } from "../catalogue/game-choice";
import { chosenGame } from "../catalogue/games";
import type { MatchInfo, OnlineBot } from "../generated/protocol";
import { useChoices } from "../lobby/choices";
import { FriendList } from "../lobby/friends";
import { GameCard } from "../lobby/game-card";
import { useBots, useMatches } from "../lobby/listings";
import { MatchList } from "../lobby/match-list";
import { OwnMatches } from "../lobby/own-matches";
import { createMatch, joinMatch } from "../lobby/seating";
import { overview } from "../state/client";
import { matchPath } from "../state/route";
import { TournamentMention } from "../tournaments/listing";
import { Action } from "../widgets/action";
import { LinkQuality } from "../widgets/link-quality";
import { Loaded } from "../widgets/loading";
import { PlayerLink } from "../widgets/player-name";
import { useTitle } from "../widgets/title";

export function LobbyPage() {
  useTitle(null);
  const game = chosenGame.value;
  return (
    <main class="page">
      {game ? (
        <>
          <GameChoice />
          <Lobby key={game.name} game={game} />
        </>
      ) : (
        <p class="empty">This server hosts no game.</p>
      )}
      <footer>
        <LinkQuality />
      </footer>
    </main>
  );
}

function Lobby({ game }: { game: Game }) {
  const bots = useBots(game.name);
  const matches = useMatches();
  const choices = useChoices(game);
  // A game with ways of its own to start has choices that a challenge cannot hold.
  const plan = game.StartButtons ? { game: game.name } : choices.plan;
  const isOwn = ({ seats }: MatchInfo) => seats.some(({ player }) => overview.isMe(player));
  const join = (info: MatchInfo) =>
    !game.botsOnly && <Action run={() => joinMatch(info.id, info.code)}>Join</Action>;
  const others = (status: string, none: string, end: (info: MatchInfo) => ComponentChildren) => (
    <Loaded from={matches}>
      {(all) => {
        const some = all.filter(
          (it) => it.game === game.name && it.status === status && !isOwn(it),
        );
        return some.length > 0 ? (
          <MatchList matches={some} end={end} />
        ) : (
          <p class="empty">{none}</p>
        );
      }}
    </Loaded>
  );
  return (
    <>
      {overview.matches.value.length > 0 && (
        <section class="card" aria-label="Your matches">
          <h2>Your matches</h2>
          <OwnMatches />
        </section>
      )}
      <FriendList onlineOnly />
      <GameCard game={game} bots={bots} choices={choices} />
      <TournamentMention />
      <div class="columns">
        <div>
          <section class="card" aria-label="Open matches">
            <h2>Open matches</h2>
            {others("waiting", "Nobody is waiting for players.", join)}
          </section>
          <section class="card" aria-label="Being played">
            <h2>Being played</h2>
            {others("running", "There is nothing to watch just now.", (info) => (
              <>
                {info.open && join(info)}
                <a class="button" href={matchPath(info.id, info.code)}>
                  Watch
                </a>
              </>
            ))}
          </section>
        </div>
        <BotsOnline bots={bots} plan={game.botsOnly ? null : plan} />
      </div>
    </>
  );
}

function BotsOnline({ bots, plan }: { bots: OnlineBot[]; plan: Plan | null }) {
  return (
    <section class="card" aria-label="Bots online">
      <h2>Bots online</h2>
      {bots.length === 0 && <p class="empty">No bot is online.</p>}
      <ul class="rows">
        {bots.map(({ player, rating }) => (
          <li key={player.id}>
            <PlayerLink player={player} rating={rating} />
            {plan && (
              <Action class="small" run={() => createMatch(plan, [player])}>
                Challenge
              </Action>
            )}
          </li>
        ))}
      </ul>
    </section>
  );
}
