// A text in local storage. Where the browser refuses that, it lasts as long as the page.

export class Stored {
  private fallback: string | null = null;
  private readonly key: string;

  constructor(name: string) {
    this.key = `bastide.${name}`;
  }

  get(): string | null {
    try {
      return this.fallback ?? localStorage.getItem(this.key);
    } catch {
      return null;
    }
  }

  set(value: string | null): void {
    try {
      this.fallback = null;
      if (value === null) localStorage.removeItem(this.key);
      else localStorage.setItem(this.key, value);
    } catch {
      this.fallback = value;
    }
  }

  /** Calls `changed` whenever another tab writes it. */
  watch(changed: () => void): void {
    addEventListener("storage", (event) => event.key === this.key && changed());
  }
}
