import type { View } from "../../generated/motocross";
import type { Seat } from "../../generated/protocol";
import type { Moment } from "./source";
import type { Incident } from "./timing";
import type { Track } from "./track";

/** All that the instruments are drawn from, live or in a replay. */
export interface Situation {
  track: Track;
  /** `null` until movement arrives. */
  moment: Moment | null;
  board: View;
  /** What had happened by the moment. */
  past: Incident[];
  /** The seats, the leader first. */
  order: Seat[];
  /** Whom the camera follows. */
  subject: Seat;
}
