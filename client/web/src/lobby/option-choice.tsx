// The control that sets one of a match's options.
import type { OptionField } from "../catalogue/game";
import type { Options } from "../generated/protocol";
import { Choice } from "../widgets/choice";

const NUMBERED = Symbol();
const DIGITS = 9;
/** The number that is suggested is short enough to tell a friend. */
const SUGGESTED_BELOW = 10_000;

interface Props {
  field: OptionField;
  options: Options;
  /** Whether something else stands in for the option, so that no choice is marked. */
  overridden?: boolean;
  change(options: Options): void;
}

export function OptionChoice({ field, options, overridden, change }: Props) {
  const { key, label, choices, numbered } = field;
  const value = overridden ? undefined : options[key];
  const set = (value: Options[string]) => change({ ...options, [key]: value });
  const typing = numbered !== undefined && /^\d+$/.test(String(value));
  const suggestion = () => String(Math.floor(Math.random() * SUGGESTED_BELOW));
  return (
    <Choice<Options[string] | typeof NUMBERED>
      label={label}
      choices={numbered && !typing ? [...choices, { value: NUMBERED, label: numbered }] : choices}
      value={value}
      choose={(value) => set(value === NUMBERED ? suggestion() : value)}
    >
      {typing && (
        <label class="numbered">
          {numbered}
          <input
            inputMode="numeric"
            maxLength={DIGITS}
            value={String(options[key])}
            onInput={({ currentTarget }) =>
              set(String(Number(currentTarget.value.replace(/\D/g, ""))))
            }
          />
        </label>
      )}
    </Choice>
  );
}
