// Plays a finished real-time match from its reel. Times are in ticks.
import { signal } from "@preact/signals";
import { useRef } from "preact/hooks";
import type { MatchInfo } from "../generated/protocol";
import { clamp } from "../maths";
import { fetchReel } from "../net/api";
import { explain } from "../net/refusal";
import type { ReplicationReceiver } from "../netcode/known-entities";
import { ReplayPlayer } from "../netcode/replay-player";
import { isOver } from "../state/feed";
import { useLoading } from "../widgets/loading";

/** A longer wait for a frame is a hidden page, and the replay does not go on meanwhile. */
const LONGEST_FRAME_MS = 1000;

export class Replay<M> {
  readonly tick = signal(0);
  readonly playing = signal(false);
  readonly speed = signal(1);
  /** Why the reel cannot be played here. */
  readonly damage = signal<string | null>(null);
  readonly first: number;
  readonly last: number;
  private shownMs: number | null = null;

  /** It begins at `first`, as far as the reel has that. `show` gives what to draw at a tick. */
  constructor(
    private readonly show: (tick: number) => M,
    [first, last]: [number, number],
    readonly tickMs: number,
  ) {
    this.last = last;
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

  moment(nowMs: number): M | null {
    const passedMs = Math.min(nowMs - (this.shownMs ?? nowMs), LONGEST_FRAME_MS);
    this.shownMs = nowMs;
    if (this.playing.peek())
      this.seek(this.tick.peek() + (passedMs * this.speed.peek()) / this.tickMs);
    const tick = this.tick.peek();
    try {
      return this.show(tick);
    } catch (error) {
      this.damage.value = explain(error);
      this.playing.value = false;
      return null;
    }
  }
}

/** The replay, once the match is over. One that was seen to end stands at its end; others play. */
export function useReplay<S extends ReplicationReceiver, M>(
  info: MatchInfo,
  tickMs: number,
  firstTick: (kept: number) => number,
  emptyScene: () => S,
  show: (scene: S, tick: number) => M,
) {
  const over = isOver(info);
  const seen = useRef(!over);
  return useLoading(async () => {
    if (!over) return null;
    const player = new ReplayPlayer(await fetchReel(info.id, info.code), emptyScene);
    const showAt = (tick: number) => show(player.seek(tick), tick);
    const replay = new Replay(showAt, [firstTick(player.start), player.end], tickMs);
    if (seen.current) replay.seek(replay.last);
    else replay.toggle();
    return replay;
  }, [over]);
}
