// Tracks which of a game's actions have a key held, given the key codes of each.
import { dropFocus, isTakenElsewhere } from "./shortcuts";

const SHIFTS = ["ShiftLeft", "ShiftRight"];

export class HeldKeys<A extends string> {
  private readonly held = new Set<string>();

  constructor(private readonly keys: Record<A, string[]>) {}

  /** Takes the keys for itself, ahead of any shortcut, until the result is called. */
  listen(): () => void {
    const [stop, codes] = [new AbortController(), Object.values<string[]>(this.keys).flat()];
    const [first, last] = [{ signal: stop.signal, capture: true }, { signal: stop.signal }];
    const releaseAll = ({ timeStamp }: Event) => this.release([...this.held], timeStamp);
    const checkModifiers = (event: KeyboardEvent) => {
      // macOS tells of no key that is let go while Command is down.
      if (event.key === "Meta") releaseAll(event);
      // Windows tells of only one of two Shift keys.
      if (!event.shiftKey) this.release(SHIFTS, event.timeStamp);
    };
    const down = (event: KeyboardEvent) => {
      checkModifiers(event);
      if (!codes.includes(event.code) || isTakenElsewhere(event)) return;
      if (!SHIFTS.includes(event.code)) {
        event.preventDefault();
        dropFocus(event);
      }
      this.set(event.code, true, event.timeStamp);
    };
    const up = (event: KeyboardEvent) => {
      checkModifiers(event);
      this.release([event.code], event.timeStamp);
    };
    addEventListener("keydown", down, first);
    addEventListener("keyup", up, first);
    // A key that is let go in another window, or over the browser's menu, sends nothing.
    addEventListener("blur", releaseAll, last);
    addEventListener("contextmenu", (event) => event.defaultPrevented || releaseAll(event), last);
    return () => {
      stop.abort();
      this.held.clear();
    };
  }

  set(code: string, down: boolean, _nowMs: number): void {
    if (down) this.held.add(code);
    else this.held.delete(code);
  }

  /** 1 if it is held, and else 0. */
  protected on(action: A): number {
    return Number(this.keys[action].some((code) => this.held.has(code)));
  }

  private release(codes: string[], nowMs: number): void {
    for (const code of codes) if (this.held.has(code)) this.set(code, false, nowMs);
  }
}
