// Times a client's inputs, and builds the reports that carry them. Times are microseconds.
import { clamp } from "../maths";
import { ClockSync } from "./clock-sync";
import { AckWindow, type Frame, type Report, type Timing } from "./datagram";
import type { InputCodec } from "./input-codec";

/** How long the server holds a seat's last input when no other comes, and its standing orders. */
const [HOLD_US, STANDING_US] = [500_000, 1_500_000];
/** Standing orders are sent for so many beats after they change, and else only with other news. */
const INSISTENCE = 5;
/** The longest that a client which has no input to send keeps an acknowledgement to itself. */
const ACK_DELAY_US = 265_000;
/** How long inputs are kept, for looking ahead from an old pose. */
const KEPT_US = 4_000_000;
/** The inputs in one report are for this many beats in a row, at most. */
const REPEATED_BEATS = 16;
/** With each input the lead grows by at most a third of a beat, or shrinks by a sixteenth. */
const [LEAD_UP_PARTS, LEAD_DOWN_PARTS] = [3, 16];

export class InputSender<C> {
  readonly acks = new AckWindow();
  /** The beat of the newest frame. */
  newest: number | null = null;
  timing: Timing | null = null;
  leadUs = 0;
  /** When a report must go. */
  reportUs: number | null = null;
  private readonly clock = new ClockSync();
  /** The beat whose input was asked for and is not given yet. */
  private asked: number | null = null;
  /** The first beat that has not been asked for. */
  private unasked = 0;
  /** The latest beat whose input differed from the one before. */
  private changed = 0;
  /** The newest first. */
  private given: Report<C>["inputs"] = [];

  constructor(
    private readonly codec: InputCodec<C>,
    private readonly beatUs: number,
    private readonly steers: boolean,
    private readonly fast: boolean,
  ) {}

  handleFrame(frame: Frame, nowUs: number): void {
    this.reportBy(nowUs + this.ackDelayUs(frame));
    if (this.newest !== null && frame.beat < this.newest) return;
    this.newest = frame.beat;
    const firstTiming = this.timing ? null : frame.timing;
    this.timing = frame.timing ?? this.timing;
    if (this.fast) return;
    const tripUs = (this.timing?.roundTripUs ?? 0) / 2;
    if (this.clock.handleFrame(frame.beat * this.beatUs, frame.waitMs * 1000, tripUs, nowUs)) {
      // The match stood still, so the beats that were answered ahead of it come again.
      this.unasked = Math.min(this.unasked, this.firstUndue(nowUs));
      this.given = this.given.filter(({ beat }) => beat < this.unasked);
      if (this.asked !== null) this.asked = Math.min(this.asked, this.unasked);
    }
    if (firstTiming) {
      this.leadUs = firstTiming.leadUs;
      // An input that began part-way through its beat would count against the link.
      this.unasked = this.firstUndue(nowUs);
    }
  }

  /** The match's time that the inputs have reached, or for a spectator the server's. */
  drawnUs(nowUs: number): number | null {
    if (this.newest === null) return null;
    const newestUs = this.newest * this.beatUs;
    if (this.fast) return newestUs;
    if (!this.steers) return this.clock.serverUs(nowUs);
    return Math.max(this.clock.heardUs(nowUs), newestUs) + this.leadUs - this.beatUs;
  }

  /** When `ask` next gives a beat. */
  inputUs(): number | null {
    if (this.newest === null || !this.steers || this.asked !== null) return null;
    if (this.fast) return this.newest >= this.unasked ? 0 : null;
    const endUs = (Math.max(this.unasked, this.newest) + 1) * this.beatUs;
    return this.timing && this.clock.whenUs(endUs - this.leadUs);
  }

  /** The beat to answer now. Those that a slow caller has let pass are left out. */
  ask(nowUs: number): number | null {
    if ((this.inputUs() ?? Number.POSITIVE_INFINITY) > nowUs) return null;
    this.asked = this.firstUndue(nowUs) - 1;
    return this.asked;
  }

  /** Answers the beat that was asked for.  */
  answer(controls: C, nowUs: number): void {
    const beat = this.asked;
    if (beat === null) return;
    [this.asked, this.unasked] = [null, beat + 1];
    if (String(this.given[0]?.controls) !== String(this.codec.tidy(controls))) this.changed = beat;
    const isDue = (this.reportUs ?? Infinity) <= nowUs + this.beatUs;
    if (this.codec.standing && !(this.fast || isDue || beat < this.changed + INSISTENCE)) return;
    const kept = this.given.slice(0, KEPT_US / this.beatUs);
    this.given = [{ beat, controls: this.codec.tidy(controls) }, ...kept];
    const [upUs, downUs] = [this.beatUs / LEAD_UP_PARTS, this.beatUs / LEAD_DOWN_PARTS];
    this.leadUs += Math.trunc(clamp((this.timing?.leadUs ?? 0) - this.leadUs, -downUs, upUs));
    this.reportBy(nowUs);
  }

  /** What the server does in `beat`, if every input reaches it in time. */
  controls(beat: number): C {
    const latest = this.given.find((given) => given.beat <= beat);
    const holdUs = this.codec.standing ? STANDING_US : HOLD_US;
    return latest && (beat - latest.beat) * this.beatUs < holdUs
      ? latest.controls
      : this.codec.none;
  }

  /** The report that is due. It has the newest input, and those whose beats may not have run. */
  pollReport(nowUs: number): Report<C> | null {
    if (this.reportUs === null || this.reportUs > nowUs || this.newest === null) return null;
    this.reportUs = null;
    const last = this.given[0]?.beat ?? 0;
    const first = clamp(this.newest, last - (REPEATED_BEATS - 1), last);
    return {
      stampMs: Math.floor(this.clock.stampUs(nowUs) / 1000),
      acks: this.acks,
      leadUs: this.leadUs,
      inputs: this.given.filter(({ beat }) => beat >= first),
    };
  }

  private ackDelayUs(frame: Frame): number {
    // The server asks again, so the answer was lost.
    if (this.fast && this.steers && frame.beat === this.newest) return 0;
    // The server's first measurement, and so the first input, waits for this.
    if (!this.fast && !this.timing) return 0;
    return this.steers && !this.codec.standing ? 2 * this.beatUs : ACK_DELAY_US;
  }

  /** The first beat whose input is not due yet. */
  private firstUndue(nowUs: number): number {
    if (this.fast) return (this.newest ?? -1) + 1;
    return Math.max(Math.floor((this.clock.heardUs(nowUs) + this.leadUs) / this.beatUs), 0);
  }

  private reportBy(atUs: number): void {
    this.reportUs = Math.min(this.reportUs ?? atUs, atUs);
  }
}
