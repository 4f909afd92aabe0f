import { signal } from "@preact/signals";
import { clamp } from "../../motion/geometry";
import type { Projector } from "../../motion/projector";
import { explain } from "../../net/refusal";
import type { Moment, Source } from "./source";
import { TICK_MS } from "./times";

/** A longer wait for a frame is a hidden page, and the replay does not go on meanwhile. */
const LONGEST_FRAME_MS = 1000;

/** A race that is over, played from its reel. Times are in ticks. */
export class Replay implements Source {
  readonly tick = signal(0);
  readonly playing = signal(false);
  readonly speed = signal(1);
  /** Why the reel cannot be played here. */
  readonly damage = signal<string | null>(null);
  readonly first: number;
  readonly last: number;
  private shownMs: number | null = null;

  /** It begins at `first`, as far as the reel has that. */
  constructor(
    private readonly projector: Pick<Projector, "end" | "poses">,
    first: number,
  ) {
    this.last = projector.end;
    this.first = clamp(first, 0, this.last);
    this.seek(first);
  }

  seek(tick: number): void {
    this.tick.value = clamp(tick, this.first, this.last);
    if (tick >= this.last) this.playing.value = false;
  }

  /** Pauses or plays. At the end it plays from the start. */
  toggle(): void {
    if (this.tick.peek() >= this.last) this.seek(this.first);
    this.playing.value = !this.playing.peek();
  }

  moment(nowMs: number): Moment | null {
    const passedMs = Math.min(nowMs - (this.shownMs ?? nowMs), LONGEST_FRAME_MS);
    this.shownMs = nowMs;
    if (this.playing.peek()) this.seek(this.tick.peek() + (passedMs * this.speed.peek()) / TICK_MS);
    const tick = this.tick.peek();
    try {
      return { tick, poses: this.projector.poses(tick), netcode: null };
    } catch (error) {
      this.damage.value = explain(error);
      this.playing.value = false;
      return null;
    }
  }
}
