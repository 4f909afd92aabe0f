// A row of buttons that chooses one of a few values.
import type { ComponentChildren } from "preact";

interface Props<T> {
  label: string;
  choices: { value: T; label: string }[];
  value: T;
  choose(value: T): void;
  /** Stands after the choices. */
  children?: ComponentChildren;
}

export function Choice<T>({ label, choices, value, choose, children }: Props<T>) {
  return (
    <fieldset class="choice">
      <legend>{label}</legend>
      <div>
        {choices.map((choice) => (
          <button
            key={choice.label}
            type="button"
            aria-pressed={choice.value === value}
            onClick={() => choose(choice.value)}
          >
            {choice.label}
          </button>
        ))}
        {children}
      </div>
    </fieldset>
  );
}
