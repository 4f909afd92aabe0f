import { useState } from "preact/hooks";
import type { Game } from "../games/game";
import type { OnlineBot } from "../generated/protocol";
import { server } from "../state/client";
import { Action } from "../widgets/action";
import { formatRating } from "../widgets/format";
import { CreateDialog } from "./create-dialog";
import { createMatch, quickMatch } from "./seating";

const BOTS_SHOWN = 3;

/** The ways to start a match of one game. */
export function GameCard({ game, bots }: { game: Game; bots: OnlineBot[] }) {
  const [creating, setCreating] = useState(false);
  const hosted = server.value?.games.find(({ name }) => name === game.name);
  const house = bots.filter(({ player }) => player.kind === "house_bot").slice(0, BOTS_SHOWN);
  return (
    <section class="game-card">
      <div class="cover">
        <game.Cover />
      </div>
      <div class="ways">
        <h1>{game.title}</h1>
        <p class="quiet">{game.tagline}</p>
        <h2>Play a bot</h2>
        <div class="offers">
          {house.map(({ player, rating }) => (
            <Action
              key={player.id}
              class="primary"
              run={() => createMatch({ game: game.name }, player)}
            >
              <bdi>{player.name}</bdi>
              <small>rated {formatRating(rating)}</small>
            </Action>
          ))}
          {house.length === 0 && <p class="quiet pending">None of the host's bots is online.</p>}
        </div>
        <h2>Play people</h2>
        <div class="offers">
          <Action run={() => quickMatch(game.name)}>
            Quick match <small>by rating</small>
          </Action>
          <Action run={() => createMatch({ game: game.name, private: true }, null)}>
            Play a friend <small>by a link</small>
          </Action>
          <Action run={() => setCreating(true)}>
            Create a match <small>your rules</small>
          </Action>
        </div>
      </div>
      {creating && hosted && (
        <CreateDialog game={game} hosted={hosted} bots={bots} close={() => setCreating(false)} />
      )}
    </section>
  );
}
