// Reads, changes and words a match's options, by the fields that its game describes.
import type { Options } from "../generated/protocol";
import type { OptionField } from "./game";

type Choice = OptionField["choices"][number];

/** The choices that `options` have made for a field. */
export function chosenOf(
  { key, choices, multiple, implied }: OptionField,
  options: Options,
): Choice[] {
  const value = options[key] ?? implied;
  // The command line gives several as one string with commas.
  const values: unknown[] = multiple ? String(value ?? "").split(",") : [value];
  return choices.filter((choice) => values.includes(choice.value));
}

/** The options after a choice is pressed. An implied value or an empty list is left out. */
export function withChoice(field: OptionField, options: Options, value: unknown): Options {
  const { [field.key]: _, ...others } = options;
  if (!field.multiple) return value === field.implied ? others : { ...others, [field.key]: value };
  const before = chosenOf(field, options);
  const after = field.choices.filter((it) => before.includes(it) !== (it.value === value));
  return after.length > 0 ? { ...others, [field.key]: after.map((it) => it.value) } : others;
}

export function applies(field: OptionField, options: Options): boolean {
  return field.applies?.(options) ?? true;
}

/** Words the options that are prominent, or that differ from the server's `defaults`. */
export function describeOptions(
  fields: OptionField[],
  options: Options,
  defaults: Options | undefined,
): string[] {
  return fields.flatMap((field) => {
    const { key, label, implied } = field;
    const labels = chosenOf(field, options).map((choice) => choice.label);
    if (!applies(field, options)) return [];
    if (field.multiple) return labels.length > 0 ? `with ${labels.join(", ")}` : [];
    const unusual = defaults && (options[key] ?? implied) !== (defaults[key] ?? implied);
    if (!field.prominent && !unusual) return [];
    return `${label.toLowerCase()}: ${labels[0]?.toLowerCase() ?? options[key]}`;
  });
}
