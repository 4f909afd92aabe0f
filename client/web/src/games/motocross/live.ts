// Runs a live race: movement in and the rider's controls out, across reconnections.
import { signal } from "@preact/signals";
import type { Seat } from "../../generated/protocol";
import type { Link } from "../../net/link";
import type { Course } from "../../netcode/course";
import { AXES, type Controls } from "../../netcode/input-codec";
import type { PredictionClient } from "../../netcode/prediction-client";
import { Scene } from "../../netcode/scene";
import type { MatchFeed } from "../../state/feed";
import { Watch, WatchSupervisor } from "../../state/watch";
import { InputDevices } from "./input/devices";
import { controls } from "./input/rider-input";
import { Netcode } from "./netcode";
import { BikePrediction, predict } from "./prediction";
import type { Moment } from "./situation";
import { TICK_MS, TICKS_PER_BEAT } from "./times";

const FORMAT = { codec: AXES, tickPeriodMs: TICK_MS, ticksPerBeat: TICKS_PER_BEAT };

/** One watch, and all that starts afresh with the next. */
interface Ride {
  client: PredictionClient<Scene, Controls>;
  seat: Seat | null;
  prediction: BikePrediction;
  netcode: Netcode | null;
}

export class Live {
  readonly devices = new InputDevices();
  readonly showNetcode = signal(false);
  readonly ride = signal<Ride | null>(null);
  readonly supervisor: WatchSupervisor;
  private last: Moment | null = null;

  constructor(
    private readonly feed: MatchFeed,
    private readonly course: Course,
  ) {
    this.supervisor = new WatchSupervisor(feed);
  }

  /** Watches until the result is called. */
  start(): () => void {
    return this.supervisor.start((link, seat) => this.watch(link, seat, this.showNetcode.value));
  }

  /** Between watches, the last moment stays. */
  moment(nowMs: number): Moment | null {
    const ride = this.ride.peek();
    if (!ride) return this.last;
    const { client, seat, prediction, netcode } = ride;
    const tick = client.drawnTicks(nowMs);
    if (tick === null) return this.last;
    const poses = client.scene.poses(tick);
    const own = client.own && prediction.pose(tick, this.devices.read(nowMs));
    if (own && seat !== null) poses.set(seat, own);
    this.last = { tick, poses, netcode: netcode?.bikes ?? null };
    return this.last;
  }

  private watch(link: Link, seat: Seat | null, measured: boolean) {
    const { course, feed } = this;
    const steering = (tick: number) => watch.client.controlsAfter(tick)[0] / 127;
    const prediction = new BikePrediction(course.terrain, steering);
    const netcode = measured
      ? new Netcode(seat, (own, tick) =>
          predict(own.pose, own.tick, tick, steering, course.terrain),
        )
      : null;
    const options = { ...FORMAT, seat, scene: new Scene(course, TICK_MS) };
    const detail = measured ? "truth" : "exact";
    const watch: Watch<Scene, Controls> = new Watch(feed, link, detail, options, {
      controls: (nowMs) => controls(this.devices.read(nowMs)),
      heard: (bytes, nowMs) => {
        const { client } = watch;
        this.supervisor.heard(nowMs);
        if (client.own) prediction.correct(client.own.tick, client.own.pose);
        netcode?.heard(client, bytes, nowMs);
      },
      sent: (bytes, nowMs) => netcode?.up.add(bytes, nowMs),
    });
    this.ride.value = { client: watch.client, seat, prediction, netcode };
    const close = () => {
      this.ride.value = null;
      watch.close();
    };
    return { accepted: watch.accepted, close };
  }
}
