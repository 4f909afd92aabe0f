// Keyboard shortcuts. One listener hands each press to one handler at most.
import { useLayoutEffect, useRef } from "preact/hooks";

/** Acts on a key by one of its `keyNames`, and says whether it did. */
type Handler = (key: string) => boolean;

/** These go on acting while they are held. The rest act once for each press. */
const REPEATING = /^(arrow.*|[-+=n])$/;
const NOT_LATIN = /[^\p{Script=Latin}\p{ASCII}]|^Process$/u;

/**
 * The names by which a key is offered, in turn: the place of a letter or digit (`KeyF`, `Digit1`),
 * what it types in lower case (`f`, `+`, `arrowleft`), and what an American keyboard has there if
 * it is in the row of digits or types no Latin letter.
 */
function keyNames({ code, key }: Pick<KeyboardEvent, "code" | "key">): string[] {
  const [, letter, digit] = /^(?:Key([A-Z])|Digit(\d))$/.exec(code) ?? [];
  const american = digit ?? (NOT_LATIN.test(key) ? letter?.toLowerCase() : undefined);
  const names = [letter || digit ? code : undefined, key.toLowerCase(), american];
  return [...new Set(names.filter((name) => name !== undefined))];
}

/** Whether a press belongs to the browser, or to a field or a dialog. */
export function isTakenElsewhere(event: KeyboardEvent): boolean {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return true;
  return isWithin(event, "input, select, textarea, dialog");
}

function isWithin({ target }: Event, selector: string): boolean {
  return target instanceof HTMLElement && target.closest(selector) !== null;
}

/** Takes the focus from a button, which Space or Enter would otherwise press as well. */
export function dropFocus({ target }: Event): void {
  if (target instanceof HTMLElement && target.role !== "application") target.blur();
}

/** The handlers of a page. */
export class Shortcuts {
  private readonly handlers = new Set<Handler>();
  private stop = new AbortController();
  /** Enter and Space belong to a button that was reached by keys, not to one that was clicked last. */
  private clicked = false;
  /** The last key that went down, and the name by which a handler took it, if one did. */
  private taken: { code: string; name: string } | null = null;

  /** Offers keys to `handle`, until the result is called. */
  add(handle: Handler): () => void {
    if (this.handlers.size === 0) this.listen();
    this.handlers.add(handle);
    return () => {
      this.handlers.delete(handle);
      if (this.handlers.size === 0) this.stop.abort();
    };
  }

  private listen(): void {
    this.stop = new AbortController();
    const { signal } = this.stop;
    const click = () => {
      this.clicked = true;
    };
    addEventListener("pointerdown", click, { signal });
    addEventListener("keydown", (event) => this.press(event), { signal });
  }

  private press(event: KeyboardEvent): void {
    if (event.key === "Tab") this.clicked = false;
    if (!event.repeat) this.taken = null;
    // Keys that are held for moving have had their turn already.
    if (event.defaultPrevented || isTakenElsewhere(event)) return;
    const pressable = { Enter: "button, a, summary", " ": "button, summary" }[event.key];
    if (pressable && !this.clicked && isWithin(event, pressable)) return;
    const offer = (name: string) => [...this.handlers].some((handle) => handle(name));
    if (event.repeat) {
      // Such as the brake, still held when the race gives way to its replay.
      if (this.taken?.code !== event.code) return;
      if (REPEATING.test(this.taken.name)) offer(this.taken.name);
    } else {
      const name = keyNames(event).find(offer);
      if (name === undefined) return;
      this.taken = { code: event.code, name };
    }
    event.preventDefault();
    dropFocus(event);
  }
}

const shortcuts = new Shortcuts();

/** Offers `handle` each key that no control has a use for, while the component is shown. */
export function useShortcuts(handle: Handler): void {
  const latest = useRef(handle);
  latest.current = handle;
  useLayoutEffect(() => shortcuts.add((key) => latest.current(key)), []);
}
