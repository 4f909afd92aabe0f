import { readFrame, writeReport } from "./datagram";
import type { Pose } from "./forecast";
import { Helm } from "./helm";
import type { Receiver } from "./roster";
import type { Steering } from "./steering";

/** The match, and what its watch was asked for with. The detail is `exact` or `truth`. */
export interface CockpitOptions<S, C> {
  /** A new one, which has been told nothing. */
  scene: S;
  steering: Steering<C>;
  tickPeriodMs: number;
  ticksPerBeat: number;
  /** `null` for a spectator. */
  seat: number | null;
  channel: number;
  fast: boolean;
}

/** The own entity exactly as the server had it. */
export interface Own {
  tick: number;
  pose: Pose;
  /** How many beats before `tick` its latest input was meant for: 1 if in time, 0 if it had none. */
  inputAge: number;
}

export interface Truth {
  tick: number;
  poses: ReadonlyMap<number, Pose>;
}

export interface CockpitStats {
  /** The usual round trip, once the server has measured it. */
  roundTripMs: number | null;
  /** The time from asking for an input to hearing what came of it. */
  leadMs: number;
}

function micros(timeMs: number): number {
  return Math.round(timeMs * 1000);
}

/**
 * One watch of a real-time match, as a state machine. `nowMs` is by `performance.now()`.
 *
 * After each datagram, and at `pollTimeout`: if `pollBeat` asks for an input, give one to
 * `handleInput`; then send what `pollDatagram` gives. Each new watch needs a new cockpit.
 */
export class Cockpit<S extends Receiver, C> {
  readonly scene: S;
  private readonly beatUs: number;
  private readonly helm: Helm<C>;

  private exact: { own: Own | null; truth: Truth | null } = { own: null, truth: null };

  constructor(private readonly options: CockpitOptions<S, C>) {
    const { scene, steering, tickPeriodMs, ticksPerBeat, seat, fast } = options;
    this.beatUs = micros(tickPeriodMs * ticksPerBeat);
    if (!(this.beatUs >= 1000 && this.beatUs <= 250_000)) {
      throw new Error("a beat of a real-time game lasts 1 to 250 ms");
    }
    this.helm = new Helm(steering, this.beatUs, seat !== null, fast);
    this.scene = scene;
  }

  /** The own entity in the newest frame. It is a new object with each such frame. */
  get own(): Own | null {
    return this.exact.own;
  }

  /** Every entity in the newest frame, if the detail is `truth`. */
  get truth(): Truth | null {
    return this.exact.truth;
  }

  get stats(): CockpitStats {
    const { timing, leadUs } = this.helm;
    const roundTripMs = timing && timing.roundTripUs / 1000;
    return { roundTripMs, leadMs: leadUs / 1000 };
  }

  /**
   * Takes a whole datagram, channel included, and says whether it was on this watch's channel. If
   * it is malformed this throws, which harms nothing.
   */
  handleDatagram(bytes: Uint8Array, nowMs: number): boolean {
    const frame = readFrame(bytes, this.options.channel);
    if (!frame) return false;
    const { beat, section, own, truth } = frame;
    const tick = beat * this.options.ticksPerBeat;

    if (section.length > 0 && !this.helm.acks.has(beat)) {
      this.scene.handleSection(tick, section);
      this.helm.acks.add(beat);
    }
    this.helm.handleFrame(frame, micros(nowMs));
    if (this.helm.newest === beat) {
      this.exact = { own: own && { tick, ...own }, truth: truth && { tick, poses: truth } };
    }
    return true;
  }

  /** When an input or a datagram is next due. It may be in the past. */
  pollTimeout(): number | null {
    const timesUs = [this.helm.inputUs(), this.helm.reportUs].filter((it) => it !== null);
    return timesUs.length > 0 ? Math.max(Math.min(...timesUs), 0) / 1000 : null;
  }

  /**
   * If an input is due, the tick after which it will apply. No other is due until it is given; the
   * beats that pass meanwhile are left out, and the server holds the input before.
   */
  pollBeat(nowMs: number): number | null {
    const beat = this.helm.ask(micros(nowMs));
    return beat === null ? null : beat * this.options.ticksPerBeat;
  }

  /** Gives the input that `pollBeat` asked for, rounded and clamped. With none owed, does nothing. */
  handleInput(controls: C, nowMs: number): void {
    this.helm.answer(controls, micros(nowMs));
  }

  /** The datagram to send now, if there is one. */
  pollDatagram(nowMs: number): Uint8Array<ArrayBuffer> | null {
    const report = this.helm.pollReport(micros(nowMs));
    return report && writeReport(report, this.options.steering, this.options.channel);
  }

  /**
   * The time in ticks to draw, once a frame has come. A spectator's is the server's, and a seat's is
   * the time that its inputs have reached, so that steering shows at once.
   */
  drawnTicks(nowMs: number): number | null {
    const timeUs = this.helm.drawnUs(micros(nowMs));
    return timeUs === null ? null : (Math.max(timeUs, 0) * this.options.ticksPerBeat) / this.beatUs;
  }

  /** What the seat does in the tick after `tick`, if every input reaches the server in time. */
  controlsAfter(tick: number): C {
    return this.helm.controls(Math.floor(tick / this.options.ticksPerBeat));
  }
}
