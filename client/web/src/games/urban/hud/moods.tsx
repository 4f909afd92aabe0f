import type { Behaviour } from "../../../generated/urban";
import { MOODS } from "../moods";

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
