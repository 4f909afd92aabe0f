// Keeps a watch of a real-time match open, and carries its datagrams to and from a client.

import { computed, effect, signal } from "@preact/signals";
import type { Detail, Seat } from "../generated/protocol";
import type { Link } from "../net/link";
import { explain, Refusal } from "../net/refusal";
import type { Datagram } from "../net/transport";
import type { ReplicationReceiver } from "../netcode/known-entities";
import { PredictionClient, type PredictionOptions } from "../netcode/prediction-client";
import type { MatchFeed } from "./feed";

/** The game's side of a watch: it gives the inputs, and hears of the traffic. */
interface WatchHandler<C> {
  /** The input for the beat that is due. */
  controls(nowMs: number): C;
  /** A frame of so many bytes has been taken. */
  heard(bytes: number, nowMs: number): void;
  sent?(bytes: number, nowMs: number): void;
}

export class Watch<S extends ReplicationReceiver, C> {
  readonly client: PredictionClient<S, C>;
  /** Fails if the server refuses the watch, or the link ends first. */
  readonly accepted: Promise<unknown>;
  private readonly tuned: { channel: number; free(): void };
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    feed: MatchFeed,
    private readonly link: Link,
    detail: Exclude<Detail, "predicted">,
    options: Omit<PredictionOptions<S, C>, "channel" | "fast">,
    private readonly handler: WatchHandler<C>,
  ) {
    this.tuned = link.openChannel((bytes) => this.receive(bytes));
    const { channel } = this.tuned;
    this.client = new PredictionClient({
      ...options,
      channel,
      fast: feed.info.peek()?.fast ?? false,
    });
    const watch = { match_id: feed.id, seat: options.seat, channel, detail };
    this.accepted = link.ask({ watch });
  }

  close(): void {
    clearTimeout(this.timer);
    this.tuned.free();
    this.link.ask({ unwatch: { channel: this.tuned.channel } }).catch(() => {});
  }

  private receive(bytes: Datagram): void {
    const nowMs = performance.now();
    try {
      this.client.handleDatagram(bytes, nowMs);
    } catch {
      // It is as good as lost, and what it held comes again.
      return;
    }
    this.handler.heard(bytes.length, nowMs);
    this.pump();
  }

  private pump(): void {
    const { client, handler } = this;
    const nowMs = performance.now();
    if (client.pollBeat(nowMs) !== null) client.handleInput(handler.controls(nowMs), nowMs);
    const datagram = client.pollDatagram(nowMs);
    if (datagram) {
      this.link.transport.sendDatagram(datagram);
      handler.sent?.(datagram.length, nowMs);
    }
    clearTimeout(this.timer);
    const dueMs = client.pollTimeout();
    if (dueMs !== null) this.timer = setTimeout(() => this.pump(), Math.ceil(dueMs - nowMs));
  }
}

const WATCH_AGAIN_MS = 2000;
/** Three heartbeats of the server. */
const SILENCE_MS = 1500;

type Open = (link: Link, seat: Seat | null) => { accepted: Promise<unknown>; close(): void };

export class WatchSupervisor {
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
