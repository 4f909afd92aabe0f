// The dialog that creates a match with chosen seats, clock and options.
import { useState } from "preact/hooks";
import type { Game, OptionField } from "../catalogue/game";
import type { GameInfo, OnlineBot, Player, SavedScenery } from "../generated/protocol";
import { GroundChoice } from "../grounds/ground-choice";
import { offeredDefault, offeredFields } from "../grounds/offered";
import { Choice } from "../widgets/choice";
import { Dialog } from "../widgets/dialog";
import { Form } from "../widgets/form";
import { formatRating } from "../widgets/format";
import { ClockChoice, DEFAULT_TIMING } from "./clock-choice";
import { OptionChoice } from "./option-choice";
import { createMatch } from "./seating";

const MIXED = "mixed";

const ACCESS = [
  { value: false, label: "Anyone" },
  { value: true, label: "Only with the link" },
];

interface Props {
  game: Game;
  hosted: GameInfo;
  bots: OnlineBot[];
  /** A track or map in place of the one that the options name. */
  ground?: SavedScenery | null;
  /** Makes it a challenge to this player. */
  opponent?: Player;
  close(): void;
}

export function CreateDialog({ game, hosted, bots, opponent, close, ...given }: Props) {
  const [picked, setGround] = useState(given.ground ?? null);
  const { min, max } = hosted.seating;
  const [seats, setSeats] = useState(Math.max(min, Math.min(game.crowd ?? min, max)));
  const [timing, setTiming] = useState(DEFAULT_TIMING);
  const [chosen, setOptions] = useState(hosted.options);
  const offered = offeredDefault(game, chosen);
  const [options, ground, fields] = [
    offered.options,
    picked ?? offered.ground,
    offeredFields(game),
  ];
  const [hidden, setHidden] = useState(false);
  const sizes = game.sizes.filter((size) => size >= min && size <= max);
  const house = bots.filter(({ player }) => player.kind === "house_bot");
  const groundKey = ground && game.grounds?.option;
  const all = groundKey ? { ...options, [groundKey]: ground.name } : options;
  const isOpen = !opponent && !!game.isOpen?.(options);

  const create = (field: (name: string) => string) => {
    const named = bots.filter(({ player }) => String(player.id) === field("bot"));
    const opponents = (field("bot") === MIXED ? house : named).map(({ player }) => player);
    const plan = {
      game: game.name,
      scenery: ground?.scenery ?? null,
      options: typeof timing === "string" ? { ...all, clock: timing } : all,
      turn_ms: hosted.real_time || typeof timing === "string" ? null : timing,
    };
    if (opponent) return createMatch({ ...plan, private: true }, [opponent]);
    return createMatch({ ...plan, seats: isOpen ? 1 : seats, private: hidden }, opponents);
  };
  return (
    <Dialog title={`A match of ${game.title}`} close={close}>
      {opponent && game.grounds && (
        <div class="form">
          <GroundChoice
            game={game.name}
            grounds={game.grounds}
            chosen={ground}
            choose={(it) => setGround(it?.scenery === ground?.scenery ? null : it)}
          />
        </div>
      )}
      <Form verb={opponent ? "Challenge" : "Create"} submit={create}>
        {!opponent && !isOpen && (
          <Choice
            label="Players"
            choices={sizes.map((value) => ({ value, label: String(value) }))}
            value={seats}
            choose={setSeats}
          />
        )}
        {!hosted.real_time && <ClockChoice value={timing} choose={setTiming} />}
        {(groundKey ? fixed(fields, groundKey, ground.name) : fields).map((field) => (
          <OptionChoice
            key={field.key}
            field={field}
            options={all}
            change={(changed) =>
              setOptions(groundKey ? { ...changed, [groundKey]: options[groundKey] } : changed)
            }
          />
        ))}
        {!opponent && (
          <>
            <Choice
              label="Who may join and watch"
              choices={ACCESS}
              value={hidden}
              choose={setHidden}
            />
            {isOpen ? (
              <p class="quiet">It starts at once, and others can come and go.</p>
            ) : (
              <label class="field">
                <span>Empty seats</span>
                <select name="bot">
                  <option value="">Wait for people</option>
                  {house.length > 1 && seats > 2 && (
                    <option value={MIXED}>Fill with a mix of bots</option>
                  )}
                  {bots.map(({ player, rating }) => (
                    <option key={player.id} value={player.id}>
                      Fill with {player.name} ({formatRating(rating)})
                    </option>
                  ))}
                </select>
              </label>
            )}
          </>
        )}
      </Form>
    </Dialog>
  );
}

/** The fields, with `name` as the one choice for `key`. */
function fixed(fields: OptionField[], key: string, name: string): OptionField[] {
  return fields.map((field) =>
    field.key === key
      ? { key, label: field.label, choices: [{ value: name, label: name }] }
      : field,
  );
}
