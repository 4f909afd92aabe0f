// Chooses what a tournament's games are: the game, its options, its track or map, and the clock.
import type { Game, OptionField } from "../catalogue/game";
import { hostedGames, hosting } from "../catalogue/games";
import type { Options, SavedScenery } from "../generated/protocol";
import { GroundChoice } from "../grounds/ground-choice";
import { offeredDefault, offeredFields } from "../grounds/offered";
import { ClockChoice, DEFAULT_TIMING, type Timing } from "../lobby/clock-choice";
import { OptionChoice } from "../lobby/option-choice";
import { Choice } from "../widgets/choice";
import { EACH_SEED } from "./rules";
import type { Terms } from "./spec";

export interface GameDraft {
  game: Game;
  options: Options;
  ground: SavedScenery | null;
  timing: Timing;
}

export function freshDraft(game: Game): GameDraft {
  return { game, options: hosting(game.name)?.options ?? {}, ground: null, timing: DEFAULT_TIMING };
}

/** Without a track or map that the host has hidden. */
function onOffer({ game, options, ground }: GameDraft) {
  const offered = offeredDefault(game, options);
  return { options: offered.options, ground: ground ?? offered.ground };
}

export function termsOf(draft: GameDraft): Terms {
  const [{ game, timing }, { options, ground }] = [draft, onOffer(draft)];
  const hasTurns = !hosting(game.name)?.real_time;
  return {
    game: game.name,
    options: {
      ...options,
      ...(ground && game.grounds && { [game.grounds.option]: ground.name }),
      ...(hasTurns && typeof timing === "string" && { clock: timing }),
    },
    scenery: ground?.scenery ?? null,
    turn_ms: hasTurns && typeof timing === "number" ? timing : null,
  };
}

/** A match in which players come and go has no result to count. */
function forTournaments(field: OptionField, game: Game, options: Options): OptionField {
  const closed = field.choices.filter(
    (it) => !game.isOpen?.({ ...options, [field.key]: it.value }),
  );
  const varied = field.numbered ? [{ value: EACH_SEED, label: "New each meeting" }] : [];
  return { ...field, choices: [...closed, ...varied] };
}

export function GameTerms({ draft, change }: { draft: GameDraft; change(draft: GameDraft): void }) {
  const [{ game, timing }, { options, ground }] = [draft, onOffer(draft)];
  const games = hostedGames.value.map(({ name, title }) => ({ value: name, label: title }));
  const chooseGame = (name: string) => {
    const other = hostedGames.value.find((it) => it.name === name && name !== game.name);
    if (other) change({ ...freshDraft(other), timing });
  };
  return (
    <div class="form">
      <Choice label="Game" choices={games} value={game.name} choose={chooseGame} />
      {offeredFields(game).map((field) => {
        const namesGround = field.key === game.grounds?.option;
        return (
          <OptionChoice
            key={field.key}
            field={forTournaments(field, game, options)}
            options={options}
            overridden={namesGround && ground !== null}
            change={(options) =>
              change({ ...draft, options, ...(namesGround && { ground: null }) })
            }
          />
        );
      })}
      {game.grounds && (
        <GroundChoice
          key={game.name}
          game={game.name}
          grounds={game.grounds}
          chosen={ground}
          choose={(ground) => change({ ...draft, ground })}
        />
      )}
      {!hosting(game.name)?.real_time && (
        <ClockChoice value={timing} choose={(timing) => change({ ...draft, timing })} />
      )}
    </div>
  );
}
