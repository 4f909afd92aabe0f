// Projects points of the world on to the canvas, in perspective.
import { minus, mix, type Point, type Triple, ZERO } from "../../../maths";
import { type ChaseCamera, LEAST_ASPECT } from "../chase";

/** Nothing nearer to the camera than this is drawn. */
const NEAR_M = 0.8;

export class Projection {
  eye = ZERO;
  heading = 0;
  width = 1;
  height = 1;
  /** The pixels that a metre covers at a depth of one metre. */
  focal = 1;
  private east = 1;
  private north = 0;
  private level = 1;
  private rise = 0;

  aim(camera: Pick<ChaseCamera, "eye" | "target" | "fieldDegrees">, [width, height]: Point): void {
    const [x, y, z] = minus(camera.target, camera.eye);
    const pitch = Math.atan2(z, Math.hypot(x, y));
    [this.eye, this.heading] = [camera.eye, Math.atan2(y, x)];
    [this.width, this.height] = [width, height];
    [this.east, this.north] = [Math.cos(this.heading), Math.sin(this.heading)];
    [this.level, this.rise] = [Math.cos(pitch), Math.sin(pitch)];
    const span = Math.min(height, width / LEAST_ASPECT);
    this.focal = span / 2 / Math.tan((camera.fieldDegrees * Math.PI) / 360);
  }

  /** How far down the canvas the horizon is. */
  get horizon(): number {
    return this.height / 2 + (this.focal * this.rise) / this.level;
  }

  /** How far before the camera a point is, as on a map. Things are painted in this order. */
  aheadM(point: Triple): number {
    return (point[0] - this.eye[0]) * this.east + (point[1] - this.eye[1]) * this.north;
  }

  /** Whether any of a ball may lie between the canvas's sides. */
  spans(centre: Triple, radiusM: number): boolean {
    const seen = this.relative(centre);
    const reachM = ((seen[2] + radiusM) * this.width) / 2 / this.focal;
    return seen[2] + radiusM > NEAR_M && Math.abs(seen[0]) - radiusM < reachM;
  }

  /** A point's place on the canvas and the pixels to a metre there, unless it is behind. */
  point(point: Triple): Triple | null {
    const seen = this.relative(point);
    return seen[2] < NEAR_M ? null : this.flatten(seen);
  }

  /** A polygon's corners on the canvas, less the part of it that is behind the camera. */
  polygon(corners: readonly Triple[]): Triple[] {
    const flat: Triple[] = [];
    let from = this.relative(corners.at(-1) ?? ZERO);
    for (const corner of corners) {
      const to = this.relative(corner);
      if (from[2] < NEAR_M !== to[2] < NEAR_M) {
        const share = (NEAR_M - from[2]) / (to[2] - from[2]);
        flat.push(this.flatten([mix(from[0], to[0], share), mix(from[1], to[1], share), NEAR_M]));
      }
      if (to[2] >= NEAR_M) flat.push(this.flatten(to));
      from = to;
    }
    return flat;
  }

  /** To the camera's right, above its axis, and along it. */
  private relative(point: Triple): Triple {
    const aheadM = this.aheadM(point);
    const upM = point[2] - this.eye[2];
    return [
      (point[0] - this.eye[0]) * this.north - (point[1] - this.eye[1]) * this.east,
      upM * this.level - aheadM * this.rise,
      aheadM * this.level + upM * this.rise,
    ];
  }

  private flatten(seen: Triple): Triple {
    const scale = this.focal / seen[2];
    return [this.width / 2 + seen[0] * scale, this.height / 2 - seen[1] * scale, scale];
  }
}
