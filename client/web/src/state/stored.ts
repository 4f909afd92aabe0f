// A text in the browser's storage. Where the browser refuses that, it lasts as long as the page.

export class Stored {
  private fallback: string | null = null;
  private readonly key: string;

  /** With `sessionStorage` it is this tab's alone, and ends with it. */
  constructor(
    name: string,
    private readonly area: "localStorage" | "sessionStorage" = "localStorage",
  ) {
    this.key = `bastide.${name}`;
  }

  get(): string | null {
    try {
      return this.fallback ?? globalThis[this.area].getItem(this.key);
    } catch {
      return null;
    }
  }

  /** What the page itself has written here as JSON. */
  read<T>(): T | null {
    try {
      return JSON.parse(this.get() ?? "null");
    } catch {
      return null;
    }
  }

  set(value: string | null): void {
    try {
      this.fallback = null;
      if (value === null) globalThis[this.area].removeItem(this.key);
      else globalThis[this.area].setItem(this.key, value);
    } catch {
      this.fallback = value;
    }
  }

  /** Calls `changed` whenever another tab writes it. */
  watch(changed: () => void): void {
    addEventListener("storage", (event) => event.key === this.key && changed());
  }
}
