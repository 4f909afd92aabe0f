// The fields that the console's forms share.
import { TEXT_CHARS } from "../generated/protocol";
import { Field } from "../widgets/form";
import { formatDuration } from "../widgets/format";

const MINUTES = [10, 60, 6 * 60, 24 * 60, 3 * 24 * 60, 7 * 24 * 60, 30 * 24 * 60];

/** A line that may be left empty. Its name is `text`. */
export function NoteField({ label }: { label: string }) {
  return (
    <Field label={label} name="text" required={false} autocomplete="off" maxLength={TEXT_CHARS} />
  );
}

/** `endless` is the label of having no end, which is chosen at first unless `usualMinutes` is given. */
export function DurationField(props: { endless: string; usualMinutes?: number }) {
  return (
    <label class="field">
      <span>How long</span>
      <select name="minutes">
        <option value="">{props.endless}</option>
        {MINUTES.map((minutes) => (
          <option key={minutes} value={minutes} selected={minutes === props.usualMinutes}>
            {formatDuration(minutes * 60_000)}
          </option>
        ))}
      </select>
    </label>
  );
}

/** What a form's `DurationField` holds. */
export function minutesOf(field: (name: string) => string): number | null {
  return Number(field("minutes")) || null;
}

export function CountField(props: { label: string; name: string; usual: number; most: number }) {
  const { label, name, usual, most } = props;
  return (
    <label class="field">
      <span>{label}</span>
      <input required type="number" name={name} min={1} max={most} defaultValue={usual} />
    </label>
  );
}
