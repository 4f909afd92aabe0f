import { signal } from "@preact/signals";
import type { Seat } from "../../generated/protocol";
import type { Cockpit } from "../../motion/cockpit";
import type { Course } from "../../motion/course";
import { Scene } from "../../motion/scene";
import { AXES, type Controls } from "../../motion/steering";
import type { Link } from "../../net/link";
import type { MatchFeed } from "../../state/feed";
import { Vigil } from "../../state/vigil";
import { Watch } from "../../state/watch";
import { Foresight, foresee } from "./foresight";
import { controls } from "./input/grip";
import { Hands } from "./input/hands";
import { Netcode } from "./netcode";
import type { Moment } from "./situation";
import { TICK_MS, TICKS_PER_BEAT } from "./times";

const FORMAT = { steering: AXES, tickPeriodMs: TICK_MS, ticksPerBeat: TICKS_PER_BEAT };

/** One watch, and all that starts afresh with the next. */
interface Ride {
  cockpit: Cockpit<Scene, Controls>;
  seat: Seat | null;
  foresight: Foresight;
  netcode: Netcode | null;
}

/** A race as it happens: movement in and the rider's controls out, across reconnections. */
export class Live {
  readonly hands = new Hands();
  readonly showNetcode = signal(false);
  readonly ride = signal<Ride | null>(null);
  readonly vigil: Vigil;
  private last: Moment | null = null;

  constructor(
    private readonly feed: MatchFeed,
    private readonly course: Course,
  ) {
    this.vigil = new Vigil(feed);
  }

  /** Watches until the result is called. */
  start(): () => void {
    return this.vigil.start((link, seat) => this.watch(link, seat, this.showNetcode.value));
  }

  /** Between watches, the last moment stays. */
  moment(nowMs: number): Moment | null {
    const ride = this.ride.peek();
    if (!ride) return this.last;
    const { cockpit, seat, foresight, netcode } = ride;
    const tick = cockpit.drawnTicks(nowMs);
    if (tick === null) return this.last;
    const poses = cockpit.scene.poses(tick);
    const own = cockpit.own && foresight.pose(tick, this.hands.read(nowMs));
    if (own && seat !== null) poses.set(seat, own);
    this.last = { tick, poses, netcode: netcode?.bikes ?? null };
    return this.last;
  }

  private watch(link: Link, seat: Seat | null, measured: boolean) {
    const { course, feed } = this;
    const steering = (tick: number) => watch.cockpit.controlsAfter(tick)[0] / 127;
    const foresight = new Foresight(course.terrain, steering);
    const netcode = measured
      ? new Netcode(seat, (own, tick) =>
          foresee(own.pose, own.tick, tick, steering, course.terrain),
        )
      : null;
    const options = { ...FORMAT, seat, scene: new Scene(course, TICK_MS) };
    const detail = measured ? "truth" : "exact";
    const watch: Watch<Scene, Controls> = new Watch(feed, link, detail, options, {
      controls: (nowMs) => controls(this.hands.read(nowMs)),
      heard: (bytes, nowMs) => {
        const { cockpit } = watch;
        this.vigil.heard(nowMs);
        if (cockpit.own) foresight.correct(cockpit.own.tick, cockpit.own.pose);
        netcode?.heard(cockpit, bytes, nowMs);
      },
      sent: (bytes, nowMs) => netcode?.up.add(bytes, nowMs),
    });
    this.ride.value = { cockpit: watch.cockpit, seat, foresight, netcode };
    const close = () => {
      this.ride.value = null;
      watch.close();
    };
    return { accepted: watch.accepted, close };
  }
}
