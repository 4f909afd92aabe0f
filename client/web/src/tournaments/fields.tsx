// The fields for a tournament's start, its length and its rarer settings.
import { useState } from "preact/hooks";
import { Choice } from "../widgets/choice";
import { type Format, localMinute } from "./spec";

const QUARTER_HOUR_MS = 15 * 60_000;
const DAY_S = 86_400;
const STARTS = [
  { value: false, label: "When I say" },
  { value: true, label: "At a set time" },
];
const RISK = { min: 0, max: 1, step: "any", preset: 0.05 } as const;
const LENGTHS: Record<Format["system"], NumberProps> = {
  swiss: { name: "rounds", label: "Rounds", min: 1, max: 50, preset: 5 },
  round_robin: { name: "rounds", label: "Rounds", min: 1, max: 100_000, preset: 1 },
  gauntlet: { name: "rounds", label: "Most rounds", min: 1, max: 100_000, preset: 1000 },
  arena: { name: "minutes", label: "Minutes", min: 1, max: 1440, preset: 60 },
};

interface NumberProps {
  name: string;
  label: string;
  min?: number;
  max?: number;
  step?: "any";
  /** Without one, the field may stay empty. */
  preset?: number;
  placeholder?: string;
}

function NumberField({ label, preset, ...input }: NumberProps) {
  return (
    <label class="field">
      <span>{label}</span>
      <input type="number" required={preset !== undefined} defaultValue={preset} {...input} />
    </label>
  );
}

export function LengthField({ system }: Pick<Format, "system">) {
  return <NumberField key={system} {...LENGTHS[system]} />;
}

export function StartField({ atMs }: { atMs: number | null }) {
  const [isTimed, setTimed] = useState(atMs !== null);
  const [text, setText] = useState(() =>
    localMinute(atMs ?? (Math.ceil(Date.now() / QUARTER_HOUR_MS) + 1) * QUARTER_HOUR_MS),
  );
  return (
    <>
      <Choice label="Start" choices={STARTS} value={isTimed} choose={setTimed} />
      {isTimed && (
        <label class="field">
          <span>Date and time, in your own time zone</span>
          <input
            required
            type="datetime-local"
            name="start"
            value={text}
            onInput={({ currentTarget }) => setText(currentTarget.value)}
          />
        </label>
      )}
    </>
  );
}

export function RareFields({ system, seats, openTo }: Format) {
  const isForBots = openTo === "bots";
  const restS = isForBots ? 0 : system === "arena" ? 5 : 20;
  // A browser cannot point at a wrong value that is folded away.
  const unfold = ({ currentTarget }: { currentTarget: HTMLDetailsElement }) => {
    currentTarget.open = true;
  };
  return (
    <details class="folded" onInvalidCapture={unfold}>
      <summary>More settings</summary>
      <div class="field-grid">
        <NumberField name="arrival_s" label="Seconds to come" min={5} max={DAY_S} preset={60} />
        <NumberField
          name="rest_s"
          label="Seconds of rest"
          min={0}
          max={DAY_S}
          placeholder={String(restS)}
        />
        {seats === 2 && (
          <label class="field wide">
            <span>Two who meet play</span>
            <select name="both_seats">
              <option value="">As usual: {isForBots ? "twice" : "once"}</option>
              <option value="once">Once</option>
              <option value="twice">Twice, with seats swapped</option>
            </select>
          </label>
        )}
        {system === "gauntlet" && (
          <>
            <NumberField name="elo0" label="Elo lead that fails" step="any" preset={0} />
            <NumberField name="elo1" label="Elo lead that passes" step="any" preset={50} />
            <NumberField name="alpha" label="Risk of a false pass" {...RISK} />
            <NumberField name="beta" label="Risk of a false fail" {...RISK} />
          </>
        )}
      </div>
    </details>
  );
}
