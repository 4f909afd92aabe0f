// Shows short messages and errors over the page.
import { signal } from "@preact/signals";
import { explain } from "../net/refusal";

const SHOWN_MS = 5000;

const toast = signal<{ text: string; failure: boolean } | null>(null);
let timer: ReturnType<typeof setTimeout> | undefined;

export function announce(text: string, failure = false): void {
  toast.value = { text, failure };
  clearTimeout(timer);
  timer = setTimeout(() => {
    toast.value = null;
  }, SHOWN_MS);
}

/** Does what a person asked for, and tells them if it fails. */
export async function attempt(work: () => unknown): Promise<void> {
  try {
    await work();
  } catch (error) {
    announce(explain(error), true);
  }
}

export function Toasts() {
  const shown = toast.value;
  return (
    <div class="toasts" aria-live="polite">
      {shown && <p class={shown.failure ? "toast failure" : "toast"}>{shown.text}</p>}
    </div>
  );
}
