// Explains the choices that a match's options have made, where the game has words for them.
import type { OptionField } from "../catalogue/game";
import { applies, chosenOf } from "../catalogue/options";
import type { Options } from "../generated/protocol";

export function OptionNotes({ fields, options }: { fields: OptionField[]; options: Options }) {
  const notes = fields
    .filter((field) => applies(field, options))
    .flatMap((field) =>
      chosenOf(field, options).map(({ label, note }) => ({ title: field.multiple && label, note })),
    )
    .filter(({ note }) => note !== undefined);
  if (notes.length === 0) return null;
  return (
    <ul class="option-notes">
      {notes.map(({ title, note }) => (
        <li key={note}>
          {title && <strong>{title}. </strong>}
          {note}
        </li>
      ))}
    </ul>
  );
}
