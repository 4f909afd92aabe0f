// The page `/insights`: how the players of a game play.
import { useRef, useState } from "preact/hooks";
import type { Game } from "../catalogue/game";
import { GameChoice } from "../catalogue/game-choice";
import { chooseGame, chosenGame, hostedGames } from "../catalogue/games";
import type { Insights, Player, PlayerId, TypeModel } from "../generated/protocol";
import { Diagram } from "../insights/diagram";
import { doubtPhrase } from "../insights/doubt";
import { ModelFit } from "../insights/fit";
import { percent, TypeName } from "../insights/legend";
import { Mix } from "../insights/mix";
import { PlacesCard } from "../insights/places";
import { PlayerDetail } from "../insights/player";
import { InsightsTabs } from "../insights/tabs";
import { fetchInsights } from "../net/api";
import { account, identified } from "../state/client";
import { insightsPath, NO_FILTERS, navigate } from "../state/route";
import { spelled } from "../widgets/format";
import { Loaded, useLoading } from "../widgets/loading";
import { isBot, PlayerName } from "../widgets/player-name";
import { PlayerSearch } from "../widgets/player-search";
import { useTitle } from "../widgets/title";
import "../insights/insights.css";

const REFRESH_MS = 6000;

export function InsightsPage(props: { game: string | null; player: PlayerId | null }) {
  useTitle("Insights");
  const game = hostedGames.value.find(({ name }) => name === props.game) ?? chosenGame.value;
  const choose = (other: Game) => {
    chooseGame(other);
    navigate(insightsPath(other.name));
  };
  return (
    <main class="page insights">
      <InsightsTabs topic={null} filters={NO_FILTERS} />
      <GameChoice chosen={game} choose={choose} />
      {game && identified.value && (
        <Cards key={`${game.name} ${account.player.value?.id}`} game={game} player={props.player} />
      )}
    </main>
  );
}

function Cards({ game, player }: { game: Game; player: PlayerId | null }) {
  const insights = useLoading(() => fetchInsights(game.name), [], REFRESH_MS);
  return (
    <Loaded from={insights}>
      {(loaded) => (
        <>
          <section class="card" aria-label="Types over time">
            <h1>{game.title}: who plays how</h1>
            {loaded.model && (
              <p class="quiet user-text">
                Model {loaded.model.version}. {loaded.model.note}
              </p>
            )}
            <Mix insights={loaded} />
            <ModelFit game={game.name} fit={loaded.fit} />
          </section>
          <Players game={game.name} insights={loaded} asked={player} />
          {loaded.model && <ModelCard key={loaded.model.version} model={loaded.model} />}
          {game.maps && loaded.sceneries.length > 0 && (
            <PlacesCard game={game.name} maps={game.maps} sceneries={loaded.sceneries} />
          )}
        </>
      )}
    </Loaded>
  );
}

/** Whether the server would show this viewer a player's insights. */
function isShown(player: Player): boolean {
  return isBot(player) || account.admin.value || player.id === account.player.value?.id;
}

function Players({
  game,
  insights,
  asked,
}: {
  game: string;
  insights: Insights;
  asked: PlayerId | null;
}) {
  // By name, and with a first choice that stands, so that a refresh moves nothing under the pointer.
  const players = [...insights.players].sort(([a], [b]) =>
    a.name.localeCompare(b.name, "en", { numeric: true }),
  );
  const first = useRef<PlayerId | undefined>(undefined);
  const own = players.find(([{ id }]) => id === account.player.value?.id);
  first.current ??= (own ?? players[0])?.[0].id;
  const shown = asked ?? first.current;
  return (
    <div class="columns typed">
      <section class="card" aria-label="Players">
        <h2>Lately typed</h2>
        <p class="quiet">
          {account.admin.value
            ? "As an admin you see everyone. Others see only the bots and themselves."
            : "Only the bots and you are listed: a person's type is for them and the admins."}
        </p>
        <ul>
          {players.map(([player, { name, confidence, doubt }]) => (
            <li key={player.id}>
              <a href={insightsPath(game, player.id)} aria-current={player.id === shown}>
                <PlayerName player={player} />
                <TypeName model={insights.model} name={name} />
                <small class="quiet">{confidence !== null && percent(confidence)}</small>
                {doubt && <small class="quiet doubt">{doubtPhrase(doubt)}</small>}
              </a>
            </li>
          ))}
        </ul>
        <PlayerSearch
          end={(player) =>
            isShown(player) ? (
              <a class="button small" href={insightsPath(game, player.id)}>
                Show
              </a>
            ) : (
              <small class="quiet">private</small>
            )
          }
        />
      </section>
      <section class="card" aria-label="One player">
        {shown === undefined ? (
          <p class="empty">Play a match to see your own type here.</p>
        ) : (
          <PlayerDetail key={shown} game={game} id={shown} model={insights.model} />
        )}
      </section>
    </div>
  );
}

function ModelCard({ model }: { model: TypeModel }) {
  const [type, choose] = useState(model.types[0]);
  return (
    <section class="card" aria-label="The model">
      <div class="card-head">
        <h2>How each type plays</h2>
        <div class="buttons">
          {model.types.map((it) => (
            <button
              key={it.name}
              type="button"
              class="small"
              aria-pressed={it.name === type?.name}
              onClick={() => choose(it)}
            >
              <TypeName model={model} name={it.name} />
            </button>
          ))}
        </div>
      </div>
      {!!type?.telling.length && (
        <p class="telling">
          <span class="quiet">Told apart by</span>
          {type.telling.map((gram) => (
            <bdi key={gram}>{gram.split(" ").map(spelled).join(" → ")}</bdi>
          ))}
        </p>
      )}
      {type && <Diagram model={model} type={type} />}
    </section>
  );
}
