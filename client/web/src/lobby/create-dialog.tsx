import { useState } from "preact/hooks";
import type { Game } from "../games/game";
import type { GameInfo, OnlineBot } from "../generated/protocol";
import { Choice } from "../widgets/choice";
import { Dialog } from "../widgets/dialog";
import { Form } from "../widgets/form";
import { formatDuration, formatRating } from "../widgets/format";
import { createMatch } from "./seating";

const CLOCKS_MS = [30_000, 60_000, 120_000, 300_000, 86_400_000];
const DEFAULT_CLOCK_MS = 120_000;
const MOST_SEATS_OFFERED = 8;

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
  const [seats, setSeats] = useState(min);
  const [turnMs, setTurnMs] = useState(DEFAULT_CLOCK_MS);
  const [options, setOptions] = useState(hosted.options);
  const [hidden, setHidden] = useState(false);
  const sizes = Array.from(
    { length: Math.min(max - min + 1, MOST_SEATS_OFFERED) },
    (_, i) => min + i,
  );
  const create = (field: (name: string) => string) => {
    const bot = bots.find(({ player }) => String(player.id) === field("bot"));
    const plan = { game: game.name, seats, options, turn_ms: turnMs, private: hidden };
    return createMatch(plan, bot?.player ?? null);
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
        <Choice
          label="Time for a turn"
          choices={CLOCKS_MS.map((value) => ({ value, label: formatDuration(value) }))}
          value={turnMs}
          choose={setTurnMs}
        />
        {game.options.map(({ key, label, choices }) => (
          <Choice
            key={key}
            label={label}
            choices={choices}
            value={options[key]}
            choose={(value) => setOptions({ ...options, [key]: value })}
          />
        ))}
        <Choice label="Who may join and watch" choices={ACCESS} value={hidden} choose={setHidden} />
        <label class="field">
          <span>Empty seats</span>
          <select name="bot">
            <option value="">Wait for people</option>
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
