// Poses one seat's bike, rider and patch of shade.
import {
  Group,
  MathUtils,
  Mesh,
  MeshBasicMaterial,
  MeshPhongMaterial,
  PlaneGeometry,
  Vector3,
} from "three";
import { clamp, ease } from "../../../maths";
import type { Pose } from "../../../netcode/extrapolation";
import { readLooks } from "../looks";
import { Bike } from "./bike";
import { smudge } from "./canvas";
import type { Land } from "./land";
import { type Kit, Rider, type Stance } from "./rider";

/** Higher than this, a bike counts as flying. */
const AIRBORNE_M = 0.3;
/** The handlebar turns by a few degrees at speed, which would not be seen. */
const BAR_GAIN = 1.5;

export class Figure extends Group {
  readonly velocity = new Vector3();
  airborne = false;
  private readonly paint = new MeshPhongMaterial({
    vertexColors: true,
    shininess: 40,
    specular: "#333",
  });
  private readonly bike: Bike;
  private readonly rider: Rider;
  private readonly shade = new Mesh(
    new PlaneGeometry(1, 1, 4, 2),
    new MeshBasicMaterial({ map: smudge("14 9 4"), transparent: true, depthWrite: false }),
  );
  private readonly stance: Stance = { lean: 0, standing: 0, turn: 0, thrown: 0 };
  /** Another rider's looks come only now and then, so they are eased. */
  private readonly springs = { front: 0.3, rear: 0.3, bar: 0 };

  constructor(
    kit: Kit,
    private readonly land: Land,
  ) {
    super();
    this.bike = new Bike(kit.fill, this.paint);
    this.rider = new Rider(kit, this.paint);
    this.bike.chassis.add(this.rider);
    this.bike.traverse((part) => {
      part.castShadow = true;
    });
    this.shade.frustumCulled = false;
    this.add(this.bike, this.shade);
  }

  get rearTyre(): Vector3 {
    return new Vector3(-0.8, 0, 0).applyEuler(this.bike.rotation).add(this.bike.position);
  }

  /**
   * `seconds` have passed for the viewer, and `riddenS` for the bike. `faint` lets the camera see
   * through it; `shadows` says that it casts a true one too.
   */
  take(pose: Pose, seconds: number, riddenS: number, faint: boolean, shadows: boolean): void {
    const { bike, stance, springs } = this;
    const looks = readLooks(pose);
    const [x, y, z] = pose.position;
    const groundM = this.land.height(x, y);
    const crashed = looks.state === "crashed";
    this.velocity.set(...pose.velocity);
    this.airborne = z - groundM > AIRBORNE_M;
    // A bike on its side rests on its handlebar.
    const propM =
      0.3 * MathUtils.smoothstep(Math.abs(pose.roll), 1, 1.5) +
      Math.max(-Math.cos(pose.roll) * Math.cos(pose.pitch), 0);
    bike.position.set(x, y, Math.max(z, groundM + propM));
    bike.rotation.set(pose.roll, -pose.pitch, pose.yaw, "ZYX");

    springs.front = ease(springs.front, looks.front, seconds, 0.03);
    springs.rear = ease(springs.rear, looks.rear, seconds, 0.03);
    springs.bar = ease(springs.bar, clamp(looks.bar * BAR_GAIN, -0.7, 0.7), seconds, 0.04);
    bike.compress(springs.front, springs.rear);
    bike.steer(springs.bar);
    bike.roll(this.velocity.length() * riddenS);

    const turn = this.airborne
      ? 0
      : Math.sign(pose.roll) * MathUtils.smoothstep(Math.abs(pose.roll), 0.2, 0.6);
    const standing = MathUtils.smoothstep(this.velocity.length(), 5, 12) * (1 - Math.abs(turn));
    stance.lean = ease(stance.lean, looks.lean, seconds, 0.07);
    stance.turn = ease(stance.turn, crashed ? 0 : turn, seconds, 0.15);
    stance.standing = ease(stance.standing, standing, seconds, 0.2);
    stance.thrown = ease(stance.thrown, Number(crashed), seconds, crashed ? 0.15 : 0.03);
    this.rider.take(stance, (side) => bike.grip(side));

    this.fade(faint || looks.state === "ghost");
    this.castShade(pose, z - groundM, shadows ? 0.4 : 0.8);
  }

  private fade(faint: boolean): void {
    if (this.paint.transparent === faint) return;
    Object.assign(this.paint, { transparent: faint, opacity: faint ? 0.45 : 1, needsUpdate: true });
  }

  /** Straight below, where it tells a rider in the air how far the ground is. */
  private castShade({ position, yaw, roll }: Pose, heightM: number, darkness: number): void {
    const { geometry, material } = this.shade;
    const [points, uv] = [geometry.getAttribute("position"), geometry.getAttribute("uv")];
    const [cos, sin] = [Math.cos(yaw), Math.sin(yaw)];
    const sideM = Math.sin(roll);
    for (let index = 0; index < points.count; index++) {
      const aheadM = (uv.getX(index) - 0.5) * 3;
      const leftM = (uv.getY(index) - 0.5) * (1.1 + Math.abs(sideM)) - sideM * 0.5;
      const x = position[0] + aheadM * cos - leftM * sin;
      const y = position[1] + aheadM * sin + leftM * cos;
      points.setXYZ(index, x, y, this.land.height(x, y) + 0.07);
    }
    points.needsUpdate = true;
    material.opacity = darkness / (1 + Math.max(heightM, 0) * 0.2);
  }
}
