// The dialog that creates a match with chosen seats, clock and options.
import { useState } from "preact/hooks";
import type { Game } from "../catalogue/game";
import type { Digest, GameInfo, OnlineBot, Player } from "../generated/protocol";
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
  scenery?: Digest | null;
  /** Makes it a challenge to this player. */
  opponent?: Player;
  close(): void;
}

export function CreateDialog({ game, hosted, bots, scenery = null, opponent, close }: Props) {
  const { min, max } = hosted.seating;
  const [seats, setSeats] = useState(Math.max(min, Math.min(game.crowd ?? min, max)));
  const [timing, setTiming] = useState(DEFAULT_TIMING);
  const [options, setOptions] = useState(hosted.options);
  const [hidden, setHidden] = useState(false);
  const sizes = game.sizes.filter((size) => size >= min && size <= max);
  const house = bots.filter(({ player }) => player.kind === "house_bot");
  const create = (field: (name: string) => string) => {
    const named = bots.filter(({ player }) => String(player.id) === field("bot"));
    const opponents = (field("bot") === MIXED ? house : named).map(({ player }) => player);
    const plan = {
      game: game.name,
      scenery,
      options: typeof timing === "string" ? { ...options, clock: timing } : options,
      turn_ms: hosted.real_time || typeof timing === "string" ? null : timing,
    };
    if (opponent) return createMatch({ ...plan, private: true }, [opponent]);
    return createMatch({ ...plan, seats, private: hidden }, opponents);
  };
  return (
    <Dialog title={`A match of ${game.title}`} close={close}>
      <Form verb={opponent ? "Challenge" : "Create"} submit={create}>
        {!opponent && (
          <Choice
            label="Players"
            choices={sizes.map((value) => ({ value, label: String(value) }))}
            value={seats}
            choose={setSeats}
          />
        )}
        {!hosted.real_time && <ClockChoice value={timing} choose={setTiming} />}
        {game.options.map((field) => (
          <OptionChoice key={field.key} field={field} options={options} change={setOptions} />
        ))}
        {!opponent && (
          <>
            <Choice
              label="Who may join and watch"
              choices={ACCESS}
              value={hidden}
              choose={setHidden}
            />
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
          </>
        )}
      </Form>
    </Dialog>
  );
}
