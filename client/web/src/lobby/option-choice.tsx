// The control that sets one of a match's options.
import type { OptionField } from "../catalogue/game";
import { applies, chosenOf, withChoice } from "../catalogue/options";
import type { Options } from "../generated/protocol";
import { Choice } from "../widgets/choice";
import { OptionNotes } from "./option-notes";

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

export function OptionChoice(props: Props) {
  const { field, options } = props;
  if (!applies(field, options)) return null;
  return (
    <div class="option">
      {field.multiple ? <AnyOf {...props} /> : <OneOf {...props} />}
      <OptionNotes fields={[field]} options={options} />
    </div>
  );
}

function AnyOf({ field, options, change }: Props) {
  const chosen = chosenOf(field, options);
  return (
    <fieldset class="choice any-of">
      <legend>{field.label}</legend>
      <div>
        {field.choices.map((choice) => (
          <button
            key={choice.label}
            type="button"
            title={choice.note}
            aria-pressed={chosen.includes(choice)}
            onClick={() => change(withChoice(field, options, choice.value))}
          >
            {choice.label}
          </button>
        ))}
      </div>
    </fieldset>
  );
}

function OneOf({ field, options, overridden, change }: Props) {
  const { key, label, choices, numbered } = field;
  const value = overridden ? undefined : (options[key] ?? field.implied);
  const set = (value: Options[string]) => change(withChoice(field, options, value));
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
