// The page `/p/ID`: a player's ratings and history.
import { useState } from "preact/hooks";
import { History } from "../account/history";
import type { Game } from "../catalogue/game";
import { gameTitle, hostedGames, hosting } from "../catalogue/games";
import { recordPath } from "../console/links";
import { SanctionButton } from "../console/sanctions";
import type { Player, PlayerId, Profile } from "../generated/protocol";
import { CreateDialog } from "../lobby/create-dialog";
import { BlockButton, FriendButtons } from "../lobby/friends";
import { useAllBots } from "../lobby/listings";
import { createMatch } from "../lobby/seating";
import { fetchProfile } from "../net/api";
import { account, connection, overview, safe } from "../state/client";
import { Action } from "../widgets/action";
import { MessageForm } from "../widgets/form";
import { count, formatDate, formatRating } from "../widgets/format";
import { Loaded, useLoading } from "../widgets/loading";
import { isBot, KIND_NAMES, PlayerLink, PlayerName, plainName } from "../widgets/player-name";
import { ReportButton } from "../widgets/report";
import { useTitle } from "../widgets/title";
import { announce } from "../widgets/toasts";

export function ProfilePage({ id }: { id: PlayerId }) {
  const profile = useLoading(() => fetchProfile(id), [id]);
  useTitle(profile.value ? plainName(profile.value.player) : null);
  return (
    <main class="page narrow">
      <Loaded from={profile}>
        {(loaded) => (
          <>
            <section class="card">
              <Summary {...loaded} />
              <PlayerActions profile={loaded} changed={profile.reload} />
            </section>
            <History id={id} />
          </>
        )}
      </Loaded>
    </main>
  );
}

function Summary({ player, owner, created_at_ms, muted, banned, ratings }: Profile) {
  return (
    <>
      <h1>
        <PlayerName player={player} />
      </h1>
      <p class="quiet">
        {KIND_NAMES[player.kind]} since {formatDate(created_at_ms)}
        {owner && (
          <>
            , run by <PlayerLink player={owner} />
          </>
        )}
        {muted && " · muted"}
        {banned && " · banned"}
      </p>
      {ratings.map(({ game, rating, matches, wins }) => (
        <p key={game} class="rated">
          <strong>{formatRating(rating)}</strong>
          <span>
            {gameTitle(game)}
            <small class="quiet">
              {count(matches, "rated match", "rated matches")}, {wins} won
            </small>
          </span>
        </p>
      ))}
    </>
  );
}

/** What the visitor can do about this player. */
function PlayerActions({ profile, changed }: { profile: Profile; changed(): void }) {
  const { player, muted, banned } = profile;
  if (player.id === account.player.value?.id) {
    return (
      <div class="buttons">
        <a class="button" href="/account">
          {player.kind === "guest" && safe.value
            ? "Register, and keep this history"
            : "Your account"}
        </a>
      </div>
    );
  }
  const tell = async (text: string) => {
    await account.require();
    await connection.ask({ tell: { player: player.id, text } });
    announce("The letter is sent.");
  };
  const isBlocked = overview.blocked.value.has(player.id);
  return (
    <>
      {!isBlocked && <Challenges player={player} />}
      <div class="buttons">
        <FriendButtons player={player} />
        {player.kind !== "house_bot" && <BlockButton player={player} />}
        {player.kind !== "house_bot" && <ReportButton player={player} />}
      </div>
      {account.admin.value && (
        <div class="buttons">
          <SanctionButton kind="mute" player={player} inForce={muted} changed={changed} />
          <SanctionButton kind="ban" player={player} inForce={banned} changed={changed} />
          <a class="button" href={recordPath(player.id)}>
            Open in the console
          </a>
        </div>
      )}
      {!isBot(player) && !isBlocked && <MessageForm label="Write a letter" send={tell} />}
    </>
  );
}

/** A bot is challenged only at what it offers to play. */
function Challenges({ player }: { player: Player }) {
  const [custom, setCustom] = useState<Game | null>(null);
  const offers = useAllBots()?.filter((it) => it.player.id === player.id);
  const games = hostedGames.value.filter(
    ({ name, botsOnly }) => !botsOnly && (!isBot(player) || offers?.some((it) => it.game === name)),
  );
  const hosted = custom && hosting(custom.name);
  return (
    <>
      {offers?.length === 0 && isBot(player) && (
        <p class="quiet">This bot takes no challenges just now.</p>
      )}
      {games.map((game) => (
        <div key={game.name} class="buttons challenge">
          <Action
            class="primary"
            run={() => createMatch({ game: game.name, private: true }, [player])}
          >
            Challenge at {game.title}
          </Action>
          <button
            type="button"
            aria-label={`Choose the rules of ${game.title}`}
            onClick={() => setCustom(game)}
          >
            Choose the rules
          </button>
        </div>
      ))}
      {custom && hosted && (
        <CreateDialog
          game={custom}
          hosted={hosted}
          bots={[]}
          opponent={player}
          close={() => setCustom(null)}
        />
      )}
    </>
  );
}
