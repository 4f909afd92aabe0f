// The lobby's card with the ways to start a match of one game.
import { useState } from "preact/hooks";
import type { Game, Plan } from "../catalogue/game";
import { hosting } from "../catalogue/games";
import type { OnlineBot, Options } from "../generated/protocol";
import { FileDrop } from "../grounds/file-drop";
import { GroundChoice } from "../grounds/ground-choice";
import { offeredFields } from "../grounds/offered";
import { Action } from "../widgets/action";
import { count, formatRating } from "../widgets/format";
import type { Choices } from "./choices";
import { CreateDialog } from "./create-dialog";
import { OptionChoice } from "./option-choice";
import { createMatch, quickMatch } from "./seating";

const BOTS_SHOWN = 4;

type Props = { game: Game; bots: OnlineBot[]; choices: Choices };

export function GameCard({ game, bots, choices }: Props) {
  const [creating, setCreating] = useState(false);
  const { builtIn, ground, plan, isPlain, setChosen, setGround } = choices;
  const [hosted, { grounds }] = [hosting(game.name), game];
  const house = bots.filter(({ player }) => player.kind === "house_bot").slice(0, BOTS_SHOWN);
  if (game.botsOnly) {
    return (
      <section class="card">
        <h1>{game.title}</h1>
        <p class="quiet">{game.tagline}</p>
      </section>
    );
  }
  return (
    <section class="game-card">
      <FileDrop />
      {game.Cover && (
        <div class="cover">
          <game.Cover />
        </div>
      )}
      <div class="start-options">
        <h1>{game.title}</h1>
        <p class="quiet">{game.tagline}</p>
        {offeredFields(game)
          .filter(({ prominent }) => prominent)
          .map((field) => {
            const namesGround = field.key === grounds?.option;
            const change = (changed: Options) => {
              setChosen(changed);
              if (namesGround) setGround(null);
            };
            return (
              <OptionChoice
                key={field.key}
                field={field}
                options={builtIn}
                overridden={namesGround && ground !== null}
                change={change}
              />
            );
          })}
        {grounds && (
          <GroundChoice game={game.name} grounds={grounds} chosen={ground} choose={setGround} />
        )}
        {game.StartButtons ? (
          <game.StartButtons plan={plan} house={house.map(({ player }) => player)} />
        ) : (
          <AgainstBots game={game} plan={plan} house={house} />
        )}
        <h2>Play people</h2>
        <div class="offers">
          {isPlain && (
            <Action run={() => quickMatch(game.name)}>
              Quick match <small>by rating</small>
            </Action>
          )}
          <Action run={() => createMatch({ ...plan, private: true }, [])}>
            Play a friend <small>by a link</small>
          </Action>
          <Action run={() => setCreating(true)}>
            Create a match <small>your rules</small>
          </Action>
        </div>
      </div>
      {creating && hosted && (
        <CreateDialog
          game={game}
          ground={ground}
          hosted={{ ...hosted, options: builtIn }}
          bots={bots}
          close={() => setCreating(false)}
        />
      )}
    </section>
  );
}

function AgainstBots({ game, plan, house }: { game: Game; plan: Plan; house: OnlineBot[] }) {
  const [hosted, { crowd }] = [hosting(game.name), game];
  const players = house.map(({ player }) => player);
  return (
    <>
      <h2>Play a bot</h2>
      <div class="offers">
        {house.map(({ player, rating }) => (
          <Action key={player.id} class="primary" run={() => createMatch(plan, [player])}>
            <bdi>{player.name}</bdi>
            <small>rated {formatRating(rating)}</small>
          </Action>
        ))}
        {crowd && house.length > 0 && (
          <Action class="primary" run={() => createMatch({ ...plan, seats: crowd }, players)}>
            Full field <small>{count(crowd - 1, "bot")}</small>
          </Action>
        )}
        {house.length === 0 && <p class="quiet pending">None of the host's bots is online.</p>}
        {hosted?.seating.min === 1 && (
          <Action run={() => createMatch({ ...plan, seats: 1 }, [])}>
            Practise <small>alone</small>
          </Action>
        )}
      </div>
    </>
  );
}
