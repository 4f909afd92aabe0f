// Finds the label of each key on the player's keyboard layout, as far as it can be known.
import { signal } from "@preact/signals";

const PLACES = "QWERTYUIOPASDFGHJKLZXCVBNM";
/** What common layouts have at those places: QWERTY, QWERTZ, AZERTY, Dvorak, Colemak and BÉPO. */
const LAYOUTS = [
  PLACES,
  "QWERTZUIOPASDFGHJKLYXCVBNM",
  "AZERTYUIOPQSDFGHJKLWXCVBN,",
  "',.PYFGCRLAOEUIDHTN;QJKXBM",
  "QWFPGJLUY;ARSTDHNEIZXCVBKM",
  "BÉPOÈ^VDLJAUIE,CTSRÀYX.K'Q",
];

type Press = Pick<KeyboardEvent, "code" | "key">;

/** The labels of the letter keys, by code. A component that reads one is rendered when it changes. */
export class KeyLabels {
  private readonly known = signal(new Map<string, string>());

  /** A key that is not known yet is guessed from the first common layout that fits those that are. */
  of(code: string): string {
    const known = this.known.value;
    const inLayout = (layout: string, code: string) => layout[PLACES.indexOf(code.slice(3))];
    const fits = (layout: string) => [...known].every(([at, it]) => inLayout(layout, at) === it);
    if (!code.startsWith("Key")) return code.replace("Digit", "");
    return known.get(code) ?? inLayout(LAYOUTS.find(fits) ?? PLACES, code) ?? code;
  }

  /** Takes note of what a key types without modifiers. */
  learn({ code, key }: Press): void {
    // A keyboard for another script has Latin letters printed on it too.
    if (!/^Key[A-Z]$/.test(code) || !/^[\p{Script=Latin}!-~]$/u.test(key)) return;
    const [known, label] = [this.known.peek(), key.toUpperCase()];
    if (known.get(code) === label) return;
    // A key with a new label means that the layout has been switched.
    this.known.value = new Map(known.has(code) ? [] : known).set(code, label);
  }

  /** Asks the browser, of which only some tell, and only on a secure page. */
  async ask(): Promise<void> {
    type Telling = { keyboard?: { getLayoutMap?(): Promise<Iterable<[string, string]>> } };
    const layout = await (navigator as Telling).keyboard?.getLayoutMap?.().catch(() => null);
    for (const [code, key] of layout ?? []) this.learn({ code, key });
  }
}

let labels: KeyLabels | undefined;

function watchKeyboard(): KeyLabels {
  const labels = new KeyLabels();
  const press = (event: KeyboardEvent) => {
    const modifiers = ["Shift", "Control", "Alt", "AltGraph", "Meta"];
    // Filling in a form sends a plain event of this name.
    if (!(event instanceof KeyboardEvent)) return;
    if (!modifiers.some((it) => event.getModifierState(it))) labels.learn(event);
  };
  addEventListener("keydown", press, { capture: true });
  addEventListener("focus", () => labels.ask());
  labels.ask();
  return labels;
}

/** The labels of the keys with these codes, with spaces between them. */
export function keyLabel(...codes: string[]): string {
  labels ??= watchKeyboard();
  return codes.map((code) => labels?.of(code)).join(" ");
}
