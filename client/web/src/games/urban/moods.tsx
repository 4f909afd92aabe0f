// The citizens' moods, and the key to their colours.
import type { Behaviour } from "../../generated/urban";

/** The colours of the moods. With `counts`, those that are counted, and how many show each. */
export function MoodKey({ counts }: { counts?: Partial<Record<Behaviour, number>> }) {
  return (
    <ul class="mood-key" aria-label="Moods">
      {MOODS.filter(([name]) => !counts || name in counts).map(([name, colour]) => (
        <li key={name}>
          <i style={{ background: colour }} />
          {counts && <b data-mood={name}>{counts[name]}</b>} {name}
        </li>
      ))}
    </ul>
  );
}

/** What a stirred citizen does, in the order of its first look from 1, and the colour that shows it. */
export const MOODS: [Behaviour, string][] = [
  ["wary", "#9fd8ef"],
  ["fleeing", "#12a5f4"],
  ["watching", "#ffd21f"],
  ["chanting", "#ff8a00"],
  ["rioting", "#f0202f"],
];
