// Places the chase camera behind a bike, always above the ground.
import { MathUtils, Vector3 } from "three";
import { clamp, ease, mix, wrap } from "../../../maths";
import type { Pose } from "../../../netcode/extrapolation";
import { readLooks } from "../looks";

/** How the camera follows. */
const CHASE = {
  behindM: 4.3,
  aboveM: 2.35,
  /** It looks at a point this far before the bike, and this high. */
  aheadM: 5,
  aimM: 0.85,
  /** The least air between it and the ground. */
  clearanceM: 0.7,
  turnLagS: 0.2,
  riseLagS: 0.14,
  /** A subject that is this far from where it was heading has been moved, and the camera cuts. */
  cutM: 10,
  /** The vertical field of view at rest and flat out, in degrees. */
  field: [56, 68],
} as const;

export class ChaseCamera {
  readonly eye = new Vector3();
  readonly target = new Vector3();
  fieldDegrees: number = CHASE.field[0];
  private last: Vector3 | null = null;
  private heading = 0;
  private levelM = 0;
  private slope = 0;

  constructor(private readonly height: (x: number, y: number) => number) {}

  follow(pose: Pose, seconds: number): void {
    const [bike, velocity] = [new Vector3(...pose.position), new Vector3(...pose.velocity)];
    const strayedM = this.last?.addScaledVector(velocity, seconds).distanceTo(bike) ?? Infinity;
    const passedS = strayedM > CHASE.cutM ? Infinity : seconds;
    this.last = bike.clone();
    // A tumbling bike would spin the camera round.
    if (readLooks(pose).state !== "crashed" || passedS === Infinity) {
      this.heading += ease(0, wrap(pose.yaw - this.heading), passedS, CHASE.turnLagS);
    }
    const forward = new Vector3(Math.cos(this.heading), Math.sin(this.heading), 0);
    const groundAt = (aheadM: number) =>
      this.height(bike.x + forward.x * aheadM, bike.y + forward.y * aheadM);
    const pace = MathUtils.smoothstep(velocity.length(), 4, 28);
    this.levelM = clamp(ease(this.levelM, bike.z, passedS, CHASE.riseLagS), bike.z - 1, bike.z + 1);
    const slope = clamp((groundAt(14) - groundAt(-6)) / 20, -0.4, 0.4);
    this.slope = ease(this.slope, slope, passedS, 0.6);
    this.fieldDegrees = ease(this.fieldDegrees, mix(...CHASE.field, pace), passedS, 0.5);

    const place = (point: Vector3, aheadM: number, aboveM: number) =>
      point
        .copy(bike)
        .addScaledVector(forward, aheadM)
        .setZ(this.levelM + aboveM + this.slope * aheadM);
    place(this.target, CHASE.aheadM, CHASE.aimM);
    place(this.eye, -CHASE.behindM, CHASE.aboveM);
    // High enough that no crest between them hides the rider.
    const chestM = bike.z + 1;
    for (const share of [0.5, 0.75, 1]) {
      const crestM = groundAt(-CHASE.behindM * share) + CHASE.clearanceM * share;
      this.eye.z = Math.max(this.eye.z, chestM + (crestM - chestM) / share);
    }
  }
}
