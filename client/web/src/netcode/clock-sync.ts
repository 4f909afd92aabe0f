// Estimates the match's time from the arrival of frames.
import { clamp } from "../maths";

/** How long a frame counts as evidence. After a pause or a skip, the clock is right this soon. */
const WINDOW_US = 1_000_000;
/** The most frames that count. */
const FRAMES = 64;
/** An error up to this is worked off gradually. A greater one is a step. */
const STEP_US = 100_000;
/** The clock runs at most one part in this many fast or slow. */
const SLEW = 25;
/** The most that one frame nudges it by. */
const NUDGE_US = 3000;
/** The first few frames set it outright. */
const SETTLING_FRAMES = 4;
/** It stops this far beyond the newest frame: the match may be paused. */
const STALE_US = 1_000_000;

/**
 * A client's idea of the match's time, in whole microseconds. The *heard* time is that which a
 * frame arriving now by the quickest way would carry.
 */
export class ClockSync {
  /** When the latest frames came, and how long after their time. The newest is first. */
  private arrivals: { atUs: number; offsetUs: number }[] = [];
  private frames = 0;
  /** The local time less the heard time. */
  private offsetUs = 0;
  /** The server's time less the heard time: half a round trip. */
  private tripUs = 0;
  private newestUs = 0;

  /**
   * Takes the newest frame, which shows `timeUs` and was sent `waitUs` before that time. Says
   * whether the clock has stepped back.
   */
  handleFrame(timeUs: number, waitUs: number, tripUs: number, nowUs: number): boolean {
    const quietUs = nowUs - (this.arrivals[0]?.atUs ?? nowUs);
    const recent = this.arrivals.slice(0, FRAMES - 1).filter((it) => nowUs - it.atUs < WINDOW_US);
    this.arrivals = [{ atUs: nowUs, offsetUs: nowUs + waitUs - timeUs }, ...recent];
    const quickestUs = Math.min(...this.arrivals.map((it) => it.offsetUs));
    this.newestUs = timeUs;

    const nudgeUs = clamp(Math.trunc(quietUs / SLEW), 0, NUDGE_US);
    const settling = ++this.frames <= SETTLING_FRAMES;
    const towards = (errorUs: number) =>
      settling || Math.abs(errorUs) > STEP_US ? errorUs : clamp(errorUs, -nudgeUs, nudgeUs);
    const changeUs = towards(quickestUs - this.offsetUs);
    this.offsetUs += changeUs;
    this.tripUs += this.tripUs === 0 ? tripUs : towards(tripUs - this.tripUs);
    return changeUs > STEP_US;
  }

  /** The heard time, whether or not the match seems to be paused. */
  stampUs(nowUs: number): number {
    return nowUs - this.offsetUs;
  }

  heardUs(nowUs: number): number {
    return Math.min(this.stampUs(nowUs), this.newestUs + STALE_US);
  }

  /** The local time at which `heardUs` is reached, unless that needs another frame. */
  whenUs(heardUs: number): number | null {
    return heardUs <= this.newestUs + STALE_US ? heardUs + this.offsetUs : null;
  }

  /** The match's time at the server. */
  serverUs(nowUs: number): number {
    return Math.max(this.heardUs(nowUs) + this.tripUs, this.newestUs);
  }
}
