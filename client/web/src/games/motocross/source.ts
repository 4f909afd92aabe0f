import type { Seat } from "../../generated/protocol";
import type { Kind, Pose } from "../../motion/scene";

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
  /** `null` for the player's own bike, which is foreseen from its exact pose. */
  kind: Kind | null;
  truth: Pose;
  reckoned: Pose;
}

/** Where moments come from: the server, or a replay. */
export interface Source {
  /** `null` while nothing is known. `nowMs` is by `performance.now()`, and never goes back. */
  moment(nowMs: number): Moment | null;
}
