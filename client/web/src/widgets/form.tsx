// Forms that show their own errors, and their fields.
import { useSignal } from "@preact/signals";
import type { ComponentChildren, InputHTMLAttributes } from "preact";
import { TEXT_CHARS } from "../generated/protocol";
import { explain } from "../net/refusal";

export interface FormProps {
  /** The button's label, and the form's. */
  verb: string;
  /** Gets the text of each named field. The fields are reset if it succeeds. */
  submit(field: (name: string) => string): unknown;
  /** Whether the button stands beside a single field. */
  inline?: boolean;
  /** Whether what it does cannot be undone, or hurts someone. */
  danger?: boolean;
  children: ComponentChildren;
}

/** The end of a long form may be the edge of the screen. */
const reveal = (element: HTMLElement | null) => element?.scrollIntoView({ block: "nearest" });

export function Form({ verb, submit, inline, danger, children }: FormProps) {
  const busy = useSignal(false);
  const problem = useSignal<string | null>(null);
  const send = async (form: HTMLFormElement) => {
    const data = new FormData(form);
    busy.value = true;
    problem.value = null;
    try {
      await submit((name) => String(data.get(name) ?? ""));
      form.reset();
    } catch (error) {
      problem.value = explain(error);
    }
    busy.value = false;
  };
  const emphasis = danger ? "danger" : "primary";
  return (
    <form
      class={inline ? "form inline" : "form"}
      aria-label={verb}
      onSubmit={(event) => {
        event.preventDefault();
        send(event.currentTarget);
      }}
    >
      {children}
      <button type="submit" class={inline ? undefined : emphasis} disabled={busy.value}>
        {verb}
      </button>
      {problem.value && (
        <p ref={reveal} class="problem" role="alert">
          {problem.value}
        </p>
      )}
    </form>
  );
}

type FieldProps = Pick<
  InputHTMLAttributes<HTMLInputElement>,
  "name" | "defaultValue" | "minLength" | "maxLength" | "autocomplete" | "required"
> & { label: string };

export function Field({ label, secret, ...input }: FieldProps & { secret?: boolean }) {
  const kind = secret ? ({ type: "password" } as const) : ({ type: "text" } as const);
  return (
    <label class="field">
      <span>{label}</span>
      <input required dir="auto" {...kind} {...input} />
    </label>
  );
}

/** The one field of an inline form, labelled by its placeholder. */
export function InlineField({ label, ...input }: FieldProps) {
  return (
    <input
      required
      dir="auto"
      autocomplete="off"
      aria-label={label}
      placeholder={label}
      {...input}
    />
  );
}

/** Sends one line of chat, or a letter. */
export function MessageForm({ label, send }: { label: string; send(text: string): unknown }) {
  return (
    <Form verb="Send" inline submit={(field) => send(field("text"))}>
      <InlineField name="text" label={label} maxLength={TEXT_CHARS} />
    </Form>
  );
}
