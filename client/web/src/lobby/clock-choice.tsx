// Chooses a match's clock: a time for each turn, or one for the whole game with an increment.

import { Choice } from "../widgets/choice";
import { formatDuration } from "../widgets/format";

const DAY_MS = 86_400_000;
const TURNS_MS = [30_000, 60_000, 120_000, 300_000, DAY_MS, 3 * DAY_MS];
const CLOCKS = ["3+2", "5+3", "10+5", "15+10", "30+20"];
const KINDS = [
  { value: false, label: "For each turn" },
  { value: true, label: "For the whole game" },
];

/** Milliseconds for a turn, or a game clock such as `10+5`. */
export type Timing = number | string;
export const DEFAULT_TIMING: Timing = 120_000;

export function ClockChoice({ value, choose }: { value: Timing; choose(value: Timing): void }) {
  const isWhole = typeof value === "string";
  return (
    <>
      <Choice
        label="Clock"
        choices={KINDS}
        value={isWhole}
        choose={(whole) => choose(whole ? "10+5" : DEFAULT_TIMING)}
      />
      {isWhole ? (
        <>
          <Choice
            label="Minutes for the game + seconds added by each move"
            choices={CLOCKS.map((value) => ({ value, label: value }))}
            value={value}
            choose={choose}
          />
          <label class="field">
            <span>Or type your own</span>
            <input
              required
              maxLength={12}
              value={value}
              onInput={({ currentTarget }) => choose(currentTarget.value)}
            />
          </label>
        </>
      ) : (
        <Choice
          label="Time for a turn"
          choices={TURNS_MS.map((value) => ({ value, label: formatDuration(value) }))}
          value={value}
          choose={choose}
        />
      )}
    </>
  );
}
