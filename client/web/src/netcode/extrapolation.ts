// Turns a vehicle's contract into its pose at any time, exactly as the Rust netcode does.
import {
  clamp,
  type Motion,
  minus,
  type Placement,
  plus,
  type Triple,
  triple,
  wrap,
} from "../maths";
import type { Course } from "./course";
import { coasting, flying, readKinematics } from "./kinematics";
import { riding } from "./ride";
import type { Contract, Looks } from "./section";
import { surface } from "./terrain";

/** A linear contract runs out, and its entity stands still, once it has gone this far, */
const REACH_M = 40;
/** but within these times. The other kinds last the shorter. */
const SHORTEST_LIFE_S = 3;
const LONGEST_LIFE_S = 30;
/** How long before its start a contract can be evaluated. */
const BACKWARDS_S = 0.5;
/** Velocity is the movement over this time. */
const INSTANT_S = 1 / 32;

/** An entity at one moment, in metres and radians. The angles apply in the order given. */
export interface Pose {
  /** East, north and up: the point that touches the ground when the entity stands on it. */
  position: Triple;
  velocity: Triple;
  /** The heading, anticlockwise from east. */
  yaw: number;
  /** Positive with the nose up. */
  pitch: number;
  /** Positive when leaning to its right. */
  roll: number;
  looks: Looks;
}

/** How far `from` lies from `to`, and how far it is turned from it. */
export function offsetBetween(from: Pose, to: Pose): Placement {
  const angles = minus([from.yaw, from.pitch, from.roll], [to.yaw, to.pitch, to.roll]);
  return { position: minus(from.position, to.position), angles: triple((at) => wrap(angles[at])) };
}

/** An entity's pose, so many seconds after its contract began. */
export type Extrapolation = (ageS: number) => Pose;

function motion(contract: Contract, course: Course | null): [Motion, lifeS: number] {
  const { kind } = contract;
  if (kind === "rides") {
    if (!course) throw new Error("the movement refers to a course, and there is none");
    return [riding(contract.rows, course, SHORTEST_LIFE_S), SHORTEST_LIFE_S];
  }
  const kinematics = readKinematics(contract, course?.terrain);
  if (kind === "flies")
    return [flying(kinematics, course?.terrain, SHORTEST_LIFE_S), SHORTEST_LIFE_S];
  const reachS = kind === "curved" ? 0 : REACH_M / Math.hypot(...kinematics.velocity);
  return [coasting(kinematics), clamp(reachS, SHORTEST_LIFE_S, LONGEST_LIFE_S)];
}

export function extrapolate(contract: Contract, course: Course | null): Extrapolation {
  const [at, lifeS] = motion(contract, course);
  return (ageS) => {
    const startedS = Math.max(ageS || 0, 0);
    const { position, angles } = at(Math.min(startedS, lifeS));
    const now = surface(position, course?.terrain);
    const next = surface(at(Math.min(startedS + INSTANT_S, lifeS)).position, course?.terrain);
    const velocity = triple((axis) => (next[axis] - now[axis]) / INSTANT_S);
    const earlyS = ageS < 0 ? Math.max(ageS, -BACKWARDS_S) : 0;
    return {
      position: surface(plus(now, velocity, earlyS), course?.terrain),
      velocity,
      yaw: wrap(angles[0]),
      pitch: wrap(angles[1]),
      roll: wrap(angles[2]),
      looks: contract.looks,
    };
  };
}
