// The state of a race at one time, as the picture and the instruments need it.
import type { View } from "../../generated/motocross";
import type { Seat } from "../../generated/protocol";
import type { Pose } from "../../netcode/extrapolation";
import type { Kind } from "../../netcode/section";
import type { RaceEvent } from "./timing";
import type { Track } from "./track";

/** All that the instruments are drawn from, live or in a replay. */
export interface Situation {
  track: Track;
  /** `null` until movement arrives. */
  moment: Moment | null;
  board: View;
  /** What had happened by the moment. */
  past: RaceEvent[];
  /** How far into the race each rider is who is still racing. */
  doneM: ReadonlyMap<Seat, number>;
  /** The seats, the leader first. */
  order: Seat[];
  /** Whom the camera follows. */
  subject: Seat;
}

/** The race as it is to be drawn at one time. */
export interface Moment {
  /** It has a fraction. */
  tick: number;
  poses: ReadonlyMap<Seat, Pose>;
  /** Only while the netcode is on show: each bike's latest reports, the newest last. */
  netcode: ReadonlyMap<Seat, readonly Reckoning[]> | null;
}

/** Where the server had a bike at one tick, and where this page had reckoned it to be then. */
export interface Reckoning {
  /** `null` for the player's own bike, which is predicted from its exact pose. */
  kind: Kind | null;
  truth: Pose;
  reckoned: Pose;
}
