/** Which of a game's actions have a key held. `keys` gives the codes of each. */
export class HeldKeys<A extends string> {
  private readonly held = new Set<string>();

  constructor(private readonly keys: Record<A, string[]>) {}

  /** Takes the keys for itself, until the result is called. */
  listen(): () => void {
    const [stop, codes] = [new AbortController(), Object.values<string[]>(this.keys).flat()];
    const down = (event: KeyboardEvent) => {
      const target = event.target as HTMLElement;
      if (event.ctrlKey || event.metaKey || event.altKey || !codes.includes(event.code)) return;
      if (target.closest("input, select, textarea, dialog")) return;
      event.preventDefault();
      // Or the space bar would press whichever button was clicked last.
      if (!event.code.startsWith("Shift")) target.blur();
      this.set(event.code, true, event.timeStamp);
    };
    addEventListener("keydown", down, stop);
    addEventListener("keyup", ({ code, timeStamp }) => this.set(code, false, timeStamp), stop);
    // A key that is let go in another window sends nothing.
    addEventListener("blur", () => this.held.clear(), stop);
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
}
