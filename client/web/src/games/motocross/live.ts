import { computed, effect, signal } from "@preact/signals";
import type { Seat } from "../../generated/protocol";
import type { Cockpit } from "../../motion/cockpit";
import type { Course } from "../../motion/course";
import type { Link } from "../../net/link";
import { explain, Refusal } from "../../net/refusal";
import type { MatchFeed } from "../../state/feed";
import { Watch } from "../../state/watch";
import { Foresight, foresee } from "./foresight";
import { controls } from "./input/grip";
import { Hands } from "./input/hands";
import { Netcode } from "./netcode";
import type { Moment, Source } from "./source";
import { TICK_MS, TICKS_PER_BEAT } from "./times";

const WATCH_AGAIN_MS = 2000;
/** Three heartbeats of the server. */
const SILENCE_MS = 1500;

/** One watch, and all that starts afresh with the next. */
interface Ride {
  cockpit: Cockpit;
  seat: Seat | null;
  foresight: Foresight;
  netcode: Netcode | null;
}

/** A race as it happens: movement in and the rider's controls out, across reconnections. */
export class Live implements Source {
  readonly hands = new Hands();
  readonly showNetcode = signal(false);
  readonly ride = signal<Ride | null>(null);
  /** Why the server sends no movement, if it has said. */
  readonly refusal = signal<string | null>(null);
  private readonly attempt = signal(0);
  private last: Moment | null = null;
  private heardMs = Infinity;

  constructor(
    private readonly feed: MatchFeed,
    private readonly course: Course,
  ) {}

  /** Watches until the result is called. */
  start(): () => void {
    this.heardMs = performance.now();
    // A new epoch has resumed from a saved state, so its ticks may have gone back.
    const epoch = computed(() => this.feed.progress.value?.epoch);
    return effect(() => {
      const [following] = [this.feed.following.value, epoch.value, this.attempt.value];
      if (following) return this.watch(following.link, following.seat, this.showNetcode.value);
    });
  }

  isSilent(nowMs: number): boolean {
    return nowMs - this.heardMs > SILENCE_MS;
  }

  /** Between watches, the last moment stays. */
  moment(nowMs: number): Moment | null {
    const ride = this.ride.peek();
    if (!ride) return this.last;
    const { cockpit, seat, foresight, netcode } = ride;
    const tick = seat === null ? cockpit.serverTicks(nowMs) : cockpit.steeredTicks(nowMs);
    if (tick === null) return this.last;
    const poses = cockpit.poses(tick);
    const own = cockpit.own && foresight.pose(tick, this.hands.read(nowMs));
    if (own && seat !== null) poses.set(seat, own);
    this.last = { tick, poses, netcode: netcode?.bikes ?? null };
    return this.last;
  }

  private watch(link: Link, seat: Seat | null, measured: boolean): () => void {
    const { course, feed } = this;
    const steering = (tick: number) => watch.cockpit.controlsAfter(tick)[0] / 127;
    const foresight = new Foresight(course.terrain, steering);
    const netcode = measured
      ? new Netcode(seat, (own, tick) =>
          foresee(own.pose, own.tick, tick, steering, course.terrain),
        )
      : null;
    const fast = feed.info.peek()?.fast ?? false;
    const options = { course, tickPeriodMs: TICK_MS, ticksPerBeat: TICKS_PER_BEAT, seat, fast };
    const watch: Watch = new Watch(link, feed.id, measured ? "truth" : "exact", options, {
      controls: (nowMs) => controls(this.hands.read(nowMs)),
      heard: (cockpit, bytes, nowMs) => {
        this.heardMs = nowMs;
        this.refusal.value = null;
        if (cockpit.own) foresight.correct(cockpit.own.tick, cockpit.own.pose);
        netcode?.heard(cockpit, bytes, nowMs);
      },
      sent: (bytes, nowMs) => netcode?.up.add(bytes, nowMs),
    });
    this.ride.value = { cockpit: watch.cockpit, seat, foresight, netcode };

    let wanted = true;
    watch.accepted.catch((error) => {
      // Anything else is a lost link, and the next link watches again.
      if (!wanted || !(error instanceof Refusal)) return;
      this.refusal.value = explain(error);
      setTimeout(() => wanted && this.attempt.value++, error.retryAfterMs ?? WATCH_AGAIN_MS);
    });
    return () => {
      wanted = false;
      this.ride.value = null;
      watch.close();
    };
  }
}
