// Places the chase camera behind a bike, always above the ground.
import { clamp, ease, minus, mix, plus, smoothstep, type Triple, wrap, ZERO } from "../../maths";
import type { Pose } from "../../netcode/extrapolation";
import { readLooks } from "./looks";
import type { Shot } from "./renderer";
import type { Track } from "./track";

/** How the camera follows. */
const CHASE = {
  /** It looks at a point this high. */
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

/** The narrowest view from side to side, as width over height, to which a tall screen is held. */
export const LEAST_ASPECT = 0.85;

/** Where the camera is from the bike, and how far before the bike it looks. */
export interface Framing {
  behindM: number;
  aboveM: number;
  aheadM: number;
}

export class ChaseCamera {
  eye: Triple;
  target: Triple;
  fieldDegrees: number = CHASE.field[0];
  private last: { subject: number; position: Triple } | null = null;
  private heading = 0;
  private levelM = 0;
  private slope = 0;

  /** Until there is a bike to follow, it looks over the gate. */
  constructor(
    { course, details }: Track,
    private readonly framing: Framing,
    private readonly height: (x: number, y: number) => number,
  ) {
    const over = (pastGateM: number, aboveM: number): Triple => {
      const [x, y] = course.place(details.gate.along_m + pastGateM);
      return [x, y, height(x, y) + aboveM];
    };
    [this.eye, this.target] = [over(-9, 3.5), over(8, 0)];
  }

  follow({ moment, subject }: Shot, seconds: number): void {
    const pose = moment?.poses.get(subject);
    if (!pose) return;
    const { position, velocity } = pose;
    const strayed = minus(plus(this.last?.position ?? ZERO, velocity, seconds), position);
    const cuts = this.last?.subject !== subject || Math.hypot(...strayed) > CHASE.cutM;
    this.last = { subject, position };
    this.move(pose, cuts ? Infinity : seconds);
  }

  /** Whether the ground stands between the camera and `point`. */
  hides(point: Triple): boolean {
    return [0.25, 0.5, 0.7, 0.85].some((share) => {
      const [x, y, z] = plus(this.eye, minus(point, this.eye), share);
      return z < this.height(x, y);
    });
  }

  private move(pose: Pose, passedS: number): void {
    const { behindM, aboveM, aheadM } = this.framing;
    const [x, y, z] = pose.position;
    // A tumbling bike would spin the camera round.
    if (readLooks(pose).state !== "crashed" || passedS === Infinity) {
      this.heading += ease(0, wrap(pose.yaw - this.heading), passedS, CHASE.turnLagS);
    }
    const [east, north] = [Math.cos(this.heading), Math.sin(this.heading)];
    const groundAt = (onM: number) => this.height(x + east * onM, y + north * onM);
    const pace = smoothstep(Math.hypot(...pose.velocity), 4, 28);
    this.levelM = clamp(ease(this.levelM, z, passedS, CHASE.riseLagS), z - 1, z + 1);
    const slope = clamp((groundAt(14) - groundAt(-6)) / 20, -0.4, 0.4);
    this.slope = ease(this.slope, slope, passedS, 0.6);
    this.fieldDegrees = ease(this.fieldDegrees, mix(...CHASE.field, pace), passedS, 0.5);

    // High enough that no crest between them hides the rider.
    const chestM = z + 1;
    const clearM = [0.5, 0.75, 1].map((share) => {
      const crestM = groundAt(-behindM * share) + CHASE.clearanceM * share;
      return chestM + (crestM - chestM) / share;
    });
    const eyeM = Math.max(this.levelM + aboveM - this.slope * behindM, ...clearM);
    const targetM = this.levelM + CHASE.aimM + this.slope * aheadM;
    this.eye = [x - east * behindM, y - north * behindM, eyeM];
    this.target = [x + east * aheadM, y + north * aheadM, targetM];
  }
}
