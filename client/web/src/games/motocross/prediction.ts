// The player's own bike, drawn ahead of the server. The browser has no physics: for a fraction of a
// second it is enough that a bike leans as it is told, turns because it leans, and falls.
import { approach, clamp, ease, type Placement, plus, type Triple, ZERO } from "../../maths";
import type { Pose } from "../../netcode/extrapolation";
import { offsetBetween } from "../../netcode/extrapolation";
import { GRAVITY_MPS2 } from "../../netcode/kinematics";
import { slope, surface, type Terrain } from "../../netcode/terrain";
import type { RiderInput } from "./input/rider-input";
import { readLooks } from "./looks";
import { TICK_S } from "./times";

/** A likeness of the server's tuning. Where it errs, the next pose corrects it. */
const BIKE = {
  /** The roll at full steer, on the ground and in the air. */
  roll: 0.87,
  airRoll: 0.45,
  rollLagS: 0.16,
  rollsPerS: 3,
  tightestM: 2.8,
  /** How far the handlebar is drawn turned at full steer, beyond what the server says. */
  bar: 0.16,
};

/** It stands still after this, as it does when the server has gone quiet. */
const FARTHEST_TICKS = 50;
const BLEND_S = 0.09;
/** A longer correction is a respawn, and is not blended. */
const SNAP_M = 3;
const AIRBORNE_M = 0.15;

/** The steer in the tick after `tick`. */
type Steering = (tick: number) => number;

/** Where a bike that was at `pose` at tick `from` will be at `to`. */
export function predict(
  pose: Pose,
  from: number,
  to: number,
  steering: Steering,
  terrain: Terrain,
): Pose {
  const last = Math.min(to, from + FARTHEST_TICKS);
  let ahead = pose;
  for (let tick = from; tick < last; tick++) {
    ahead = step(ahead, steering(tick), Math.min(last - tick, 1) * TICK_S, terrain);
  }
  return ahead;
}

function step(pose: Pose, steer: number, seconds: number, terrain: Terrain): Pose {
  const [[x, y, z], [vx, vy, vz]] = [pose.position, pose.velocity];
  const speedMps = Math.hypot(vx, vy);
  const riding = readLooks(pose).state !== "crashed";
  const grounded = riding && z - terrain.height(x, y) < AIRBORNE_M;
  const tightest = Math.atan(speedMps ** 2 / (GRAVITY_MPS2 * BIKE.tightestM));
  const wanted = steer * Math.min(grounded ? BIKE.roll : BIKE.airRoll, tightest);
  const eased = ease(pose.roll, wanted, seconds, BIKE.rollLagS);
  const roll = riding ? approach(pose.roll, eased, BIKE.rollsPerS * seconds) : pose.roll;

  const mostTurning = speedMps / BIKE.tightestM;
  const turning = (-GRAVITY_MPS2 * Math.tan(clamp(roll, -1.2, 1.2))) / Math.max(speedMps, 1);
  const turn = grounded ? clamp(turning, -mostTurning, mostTurning) * seconds : 0;
  const [cos, sin] = [Math.cos(turn), Math.sin(turn)];
  const velocity: Triple = [vx * cos - vy * sin, vx * sin + vy * cos, vz - GRAVITY_MPS2 * seconds];
  const position = surface(plus(pose.position, velocity, seconds), terrain);
  const yaw = pose.yaw + turn;
  const tilt = slope(terrain, position[0], position[1], yaw) - slope(terrain, x, y, pose.yaw);
  return { ...pose, position, velocity, yaw, roll, pitch: pose.pitch + (grounded ? tilt : 0) };
}

/** Keeps the latest exact pose, and blends away the jump that each new one would cause. */
export class BikePrediction {
  private exact: { tick: number; pose: Pose } | null = null;
  private offset: Placement = { position: ZERO, angles: ZERO };
  private drawnAt: number | null = null;

  constructor(
    private readonly terrain: Terrain,
    private readonly steering: Steering,
  ) {}

  correct(tick: number, pose: Pose): void {
    if (this.exact && tick <= this.exact.tick) return;
    const before = this.drawnAt === null ? null : this.predicted(this.drawnAt);
    this.exact = { tick, pose };
    const after = this.drawnAt === null ? null : this.predicted(this.drawnAt);
    if (!before || !after || this.drawnAt === null) return;
    const jump = offsetBetween(before, after);
    const position = plus(this.offset.position, jump.position);
    const angles = plus(this.offset.angles, jump.angles);
    // A pose from after the last drawing says nothing of where that should have been.
    const blends = tick <= this.drawnAt && Math.hypot(...position) < SNAP_M;
    this.offset = blends ? { position, angles } : { position: ZERO, angles: ZERO };
  }

  /** The pose to draw at `tick`. The handlebar and the rider answer `input` at once. */
  pose(tick: number, input: RiderInput): Pose | null {
    const pose = this.predicted(tick);
    if (!pose) return null;
    const left = ease(1, 0, Math.max(tick - (this.drawnAt ?? tick), 0) * TICK_S, BLEND_S);
    const position = plus(ZERO, this.offset.position, left);
    const angles = plus(ZERO, this.offset.angles, left);
    this.offset = { position, angles };
    this.drawnAt = tick;
    const [yaw, pitch, roll] = plus([pose.yaw, pose.pitch, pose.roll], angles);
    const [front, rear, bar, , state] = pose.looks;
    return {
      position: surface(plus(pose.position, position), this.terrain),
      velocity: [pose.velocity[0], pose.velocity[1], this.exact?.pose.velocity[2] ?? 0],
      yaw,
      pitch,
      roll,
      looks: [front, rear, bar + input.steer * BIKE.bar * 100, input.lean * 127, state],
    };
  }

  private predicted(tick: number): Pose | null {
    const { exact } = this;
    return exact && predict(exact.pose, exact.tick, tick, this.steering, this.terrain);
  }
}
