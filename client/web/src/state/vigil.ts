import { computed, effect, signal } from "@preact/signals";
import type { Seat } from "../generated/protocol";
import type { Link } from "../net/link";
import { explain, Refusal } from "../net/refusal";
import type { MatchFeed } from "./feed";

const WATCH_AGAIN_MS = 2000;
/** Three heartbeats of the server. */
const SILENCE_MS = 1500;

type Open = (link: Link, seat: Seat | null) => { accepted: Promise<unknown>; close(): void };

/** Keeps one watch of a match open, across refusals, reconnections and restarts of the server. */
export class Vigil {
  /** Why the server sends no movement, if it has said. */
  readonly refusal = signal<string | null>(null);
  private readonly attempt = signal(0);
  private heardMs = Infinity;

  constructor(private readonly feed: MatchFeed) {}

  /** Watches until the result is called. A change of any signal that `open` reads starts anew. */
  start(open: Open): () => void {
    this.heardMs = performance.now();
    // A new epoch has resumed from a saved state, so its ticks may have gone back.
    const epoch = computed(() => this.feed.progress.value?.epoch);
    return effect(() => {
      const [following] = [this.feed.following.value, epoch.value, this.attempt.value];
      if (!following) return;
      const watch = open(following.link, following.seat);
      let wanted = true;
      watch.accepted.catch((error) => {
        // Anything else is a lost link, and the next link watches again.
        if (!wanted || !(error instanceof Refusal)) return;
        this.refusal.value = explain(error);
        setTimeout(() => wanted && this.attempt.value++, error.retryAfterMs ?? WATCH_AGAIN_MS);
      });
      return () => {
        wanted = false;
        watch.close();
      };
    });
  }

  heard(nowMs: number): void {
    this.heardMs = nowMs;
    this.refusal.value = null;
  }

  isSilent(nowMs: number): boolean {
    return nowMs - this.heardMs > SILENCE_MS;
  }
}
