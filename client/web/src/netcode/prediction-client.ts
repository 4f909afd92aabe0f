// The client's state machine for one watch of a real-time match: frames in, inputs out.
import { readFrame, writeReport } from "./datagram";
import type { Pose } from "./extrapolation";
import type { InputCodec } from "./input-codec";
import { InputSender } from "./input-sender";
import type { ReplicationReceiver } from "./known-entities";

/** The match, and what its watch was asked for with. The detail is `exact` or `truth`. */
export interface PredictionOptions<S, C> {
  /** A new one, which has been told nothing. */
  scene: S;
  codec: InputCodec<C>;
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
}

export interface Truth {
  tick: number;
  poses: ReadonlyMap<number, Pose>;
}

export interface PredictionStats {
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
 * `handleInput`; then send what `pollDatagram` gives. Each new watch needs a new one.
 */
export class PredictionClient<S extends ReplicationReceiver, C> {
  readonly scene: S;
  /** The own entity in the newest frame. It is a new object with each such frame. */
  own: Own | null = null;
  /** Every entity in the newest frame, if the detail is `truth`. */
  truth: Truth | null = null;
  private readonly beatUs: number;
  private readonly sender: InputSender<C>;

  constructor(private readonly options: PredictionOptions<S, C>) {
    const { scene, codec, tickPeriodMs, ticksPerBeat, seat, fast } = options;
    this.beatUs = micros(tickPeriodMs * ticksPerBeat);
    if (!(this.beatUs >= 1000 && this.beatUs <= 250_000)) {
      throw new Error("a beat of a real-time game lasts 1 to 250 ms");
    }
    this.sender = new InputSender(codec, this.beatUs, seat !== null, fast);
    this.scene = scene;
  }

  get stats(): PredictionStats {
    const { timing, leadUs } = this.sender;
    const roundTripMs = timing && timing.roundTripUs / 1000;
    return { roundTripMs, leadMs: leadUs / 1000 };
  }

  /** Takes a whole datagram, and ignores one of another channel. Throws if it is malformed. */
  handleDatagram(bytes: Uint8Array, nowMs: number): void {
    const frame = readFrame(bytes, this.options.channel);
    if (!frame) return;
    const { beat, section, own, truth } = frame;
    const tick = beat * this.options.ticksPerBeat;

    if (section.length > 0 && !this.sender.acks.has(beat)) {
      this.scene.handleSection(tick, section);
      this.sender.acks.add(beat);
    }
    this.sender.handleFrame(frame, micros(nowMs));
    if (this.sender.newest === beat) {
      this.own = own && { tick, pose: own };
      this.truth = truth && { tick, poses: truth };
    }
  }

  /** When an input or a datagram is next due. It may be in the past. */
  pollTimeout(): number | null {
    const timesUs = [this.sender.inputUs(), this.sender.reportUs].filter((it) => it !== null);
    return timesUs.length > 0 ? Math.max(Math.min(...timesUs), 0) / 1000 : null;
  }

  /**
   * If an input is due, the tick after which it will apply. No other is due until it is given; the
   * beats that pass meanwhile are left out, and the server holds the input before.
   */
  pollBeat(nowMs: number): number | null {
    const beat = this.sender.ask(micros(nowMs));
    return beat === null ? null : beat * this.options.ticksPerBeat;
  }

  /** Gives the input that `pollBeat` asked for, rounded and clamped. With none owed, does nothing. */
  handleInput(controls: C, nowMs: number): void {
    this.sender.answer(controls, micros(nowMs));
  }

  /** The datagram to send now, if there is one. */
  pollDatagram(nowMs: number): Uint8Array<ArrayBuffer> | null {
    const report = this.sender.pollReport(micros(nowMs));
    return report && writeReport(report, this.options.codec, this.options.channel);
  }

  /**
   * The time in ticks to draw, once a frame has come. A spectator's is the server's, and a seat's is
   * the time that its inputs have reached, so that steering shows at once.
   */
  drawnTicks(nowMs: number): number | null {
    const timeUs = this.sender.drawnUs(micros(nowMs));
    return timeUs === null ? null : (Math.max(timeUs, 0) * this.options.ticksPerBeat) / this.beatUs;
  }

  /** What the seat does in the tick after `tick`, if every input reaches the server in time. */
  controlsAfter(tick: number): C {
    return this.sender.controls(Math.floor(tick / this.options.ticksPerBeat));
  }
}
