// Paints flat shapes of the world on a 2D canvas, the farthest first.
import type { Triple } from "../../../maths";
import { disc, outline, type Pen, paint } from "../../../widgets/canvas";
import { SIGHT_M, type Tint } from "./colour";
import { Projection } from "./projection";

/** Smoothed edges leave a hairline between two faces, unless each spreads by about this much. */
const SPREAD_PX = 0.7;

/** Something that is painted at one depth. */
export interface Shape {
  /** A ball that holds it. */
  centre: Triple;
  radiusM: number;
  /** It is painted as if it were this much farther away, so that what stands on it comes later. */
  behindM: number;
  draw(painter: Painter, distanceM: number): void;
}

export interface Face {
  corners: Triple[];
  tint: Tint;
}

export class Painter {
  readonly projection = new Projection();
  private queue: { shape: Shape; distanceM: number; order: number }[] = [];

  constructor(readonly pen: Pen) {}

  /** Keeps those of `shapes` that are in sight, for `flush`. */
  add(shapes: readonly Shape[]): void {
    const { projection } = this;
    for (const shape of shapes) {
      const east = shape.centre[0] - projection.eye[0];
      const north = shape.centre[1] - projection.eye[1];
      const distanceM = Math.sqrt(east * east + north * north);
      if (distanceM > SIGHT_M || !projection.spans(shape.centre, shape.radiusM)) continue;
      this.queue.push({ shape, distanceM, order: projection.aheadM(shape.centre) + shape.behindM });
    }
  }

  flush(): void {
    this.queue.sort((a, b) => b.order - a.order);
    for (const { shape, distanceM } of this.queue) shape.draw(this, distanceM);
    this.queue = [];
  }

  /** With `oneSided`, it is painted only if its corners are seen to run anticlockwise. */
  polygon(corners: readonly Triple[], colour: string, oneSided = false): void {
    const { pen, projection } = this;
    const flat = projection.polygon(corners);
    let from = flat.at(-1);
    if (!from) return;
    let [area, x, y, top] = [0, 0, 0, Infinity];
    for (const to of flat) {
      area += to[0] * from[1] - from[0] * to[1];
      x += to[0] / flat.length;
      y += to[1] / flat.length;
      top = Math.min(top, to[1]);
      from = to;
    }
    if (top > projection.height || (oneSided && area < 0)) return;
    pen.beginPath();
    for (const to of flat) {
      pen.lineTo(
        to[0] + Math.sign(to[0] - x) * SPREAD_PX,
        to[1] + Math.sign(to[1] - y) * SPREAD_PX,
      );
    }
    paint(pen, colour);
  }

  /** A line through `points`. It is left out if any of them is behind the camera. */
  line(points: readonly Triple[], widthM: number, colour: string, cap: CanvasLineCap = "butt") {
    const { pen } = this;
    let scale = 0;
    pen.beginPath();
    for (const point of points) {
      const flat = this.projection.point(point);
      if (!flat) return;
      pen.lineTo(flat[0], flat[1]);
      scale += flat[2] / points.length;
    }
    pen.lineCap = cap;
    outline(pen, colour, widthM * scale);
  }

  ball(centre: Triple, radiusM: number, colour: string): void {
    const flat = this.projection.point(centre);
    if (flat) disc(this.pen, [flat[0], flat[1]], radiusM * flat[2], colour);
  }

  /** A polygon that faces the camera. `pairs` are metres to the right of `foot` and above it. */
  cutout(foot: Triple, pairs: readonly number[], colour: string, size = 1): void {
    const flat = this.projection.point(foot);
    if (!flat) return;
    const scale = flat[2] * size;
    this.pen.beginPath();
    for (let at = 0; at < pairs.length; at += 2) {
      this.pen.lineTo(flat[0] + (pairs[at] ?? 0) * scale, flat[1] - (pairs[at + 1] ?? 0) * scale);
    }
    paint(this.pen, colour);
  }
}
