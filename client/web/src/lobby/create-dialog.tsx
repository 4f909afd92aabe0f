// The dialog that creates a match with chosen seats, clock and options.
import { useState } from "preact/hooks";
import type { Game } from "../catalogue/game";
import type { GameInfo, OnlineBot } from "../generated/protocol";
import { Choice } from "../widgets/choice";
import { Dialog } from "../widgets/dialog";
import { Form } from "../widgets/form";
import { formatDuration, formatRating } from "../widgets/format";
import { OptionChoice } from "./option-choice";
import { createMatch } from "./seating";

const CLOCKS_MS = [30_000, 60_000, 120_000, 300_000, 86_400_000];
const DEFAULT_CLOCK_MS = 120_000;
const MIXED = "mixed";

const ACCESS = [
  { value: false, label: "Anyone" },
  { value: true, label: "Only with the link" },
];

interface Props {
  game: Game;
  hosted: GameInfo;
  bots: OnlineBot[];
  close(): void;
}

export function CreateDialog({ game, hosted, bots, close }: Props) {
  const { min, max } = hosted.seating;
  const [seats, setSeats] = useState(Math.max(min, Math.min(game.crowd ?? min, max)));
  const [turnMs, setTurnMs] = useState(DEFAULT_CLOCK_MS);
  const [options, setOptions] = useState(hosted.options);
  const [hidden, setHidden] = useState(false);
  const sizes = game.sizes.filter((size) => size >= min && size <= max);
  const house = bots.filter(({ player }) => player.kind === "house_bot");
  const create = (field: (name: string) => string) => {
    const named = bots.filter(({ player }) => String(player.id) === field("bot"));
    const opponents = (field("bot") === MIXED ? house : named).map(({ player }) => player);
    const turn_ms = hosted.real_time ? null : turnMs;
    return createMatch({ game: game.name, seats, options, turn_ms, private: hidden }, opponents);
  };
  return (
    <Dialog title={`A match of ${game.title}`} close={close}>
      <Form verb="Create" submit={create}>
        <Choice
          label="Players"
          choices={sizes.map((value) => ({ value, label: String(value) }))}
          value={seats}
          choose={setSeats}
        />
        {!hosted.real_time && (
          <Choice
            label="Time for a turn"
            choices={CLOCKS_MS.map((value) => ({ value, label: formatDuration(value) }))}
            value={turnMs}
            choose={setTurnMs}
          />
        )}
        {game.options.map((field) => (
          <OptionChoice key={field.key} field={field} options={options} change={setOptions} />
        ))}
        <Choice label="Who may join and watch" choices={ACCESS} value={hidden} choose={setHidden} />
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
      </Form>
    </Dialog>
  );
}
