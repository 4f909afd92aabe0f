// Decides whom the camera follows, and keeps the instruments in step with the picture.
import { signal } from "@preact/signals";
import type { View } from "../../generated/motocross";
import type { Seat } from "../../generated/protocol";
import type { MatchFeed } from "../../state/feed";
import type { Shot } from "./renderer";
import type { Moment, Situation } from "./situation";
import {
  boardAfter,
  distancesM,
  isRacing,
  type RaceEvent,
  raceEvents,
  raceMs,
  runningOrder,
} from "./timing";
import type { Track } from "./track";

/** How often the instruments and the lists beside the picture are brought up to date. */
const INSTRUMENTS_MS = 50;
const LISTS_MS = 250;

export class Director {
  readonly situation;
  /** The same, less often. */
  readonly summary;
  /** The rider whom the viewer has picked, if any. */
  readonly picked = signal<Seat | null>(null);
  private log: { entries: unknown; all: RaceEvent[] } = { entries: null, all: [] };
  private updatedMs = { situation: 0, summary: 0 };

  constructor(
    private readonly feed: MatchFeed,
    private readonly track: Track,
    private view: View,
  ) {
    this.situation = signal(this.assess(null, false));
    this.summary = signal(this.situation.peek());
  }

  /** In a replay, the board is as it was at the moment. */
  shoot(moment: Moment | null, replaying: boolean, nowMs: number): Shot {
    if (nowMs - this.updatedMs.situation >= INSTRUMENTS_MS) {
      this.updatedMs.situation = nowMs;
      this.situation.value = this.assess(moment, replaying);
    }
    if (nowMs - this.updatedMs.summary >= LISTS_MS) {
      this.updatedMs.summary = nowMs;
      this.summary.value = this.situation.peek();
    }
    const { board, subject } = this.situation.peek();
    const ms = moment && raceMs(board, moment.tick);
    return { moment, subject, raceS: ms === null ? -1 : ms / 1000 };
  }

  /** Turns to the rider so many places behind the one who is followed. */
  turn(places: number): void {
    const { order, subject, moment } = this.situation.peek();
    const present = order.filter((seat) => moment?.poses.has(seat));
    const from = present.indexOf(this.picked.peek() ?? subject);
    this.picked.value = present.at((from + places) % present.length) ?? null;
  }

  private assess(moment: Moment | null, replaying: boolean): Situation {
    const { feed, track } = this;
    const progress = feed.progress.peek();
    if (progress && progress.entries !== this.log.entries) {
      this.log = { entries: progress.entries, all: raceEvents(progress.entries) };
      this.view = progress.view as View;
    }
    const until = replaying && moment ? moment.tick : Infinity;
    const past = this.log.all.filter(({ tick }) => tick <= until);
    const board = replaying ? boardAfter(this.view, past) : this.view;
    const doneM = distancesM(track, board, moment?.poses ?? new Map());
    const order = runningOrder(board, doneM);
    const own = feed.seat.peek();
    const rider = own === null ? undefined : board.riders[own];
    const riding = !replaying && !board.over && rider && isRacing(rider);
    const wanted = [riding ? own : this.picked.peek(), own, ...board.order];
    const subject = wanted.find((seat) => seat !== null && !board.riders[seat]?.retired) ?? 0;
    return { track, moment, board, past, doneM, order, subject };
  }
}
