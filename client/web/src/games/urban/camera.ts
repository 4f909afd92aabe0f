// Chooses the part of the city that is shown. Scales are CSS pixels for a metre.
import { clamp, moved, type Point } from "../../maths";
import type { Box } from "./city";

const CLOSEST = 28;
/** The time constants with which it follows and zooms. */
const [FOLLOW_MS, ZOOM_MS] = [160, 90];
/** At first the longer side of the picture spans this much. */
const FIRST_SPAN_M = 125;

export class Camera {
  size: Point = [1, 1];
  scale = 0;
  /** Whether it has been dragged away from whom it follows. */
  free = false;
  private wanted = 0;
  private placed = false;

  constructor(
    private readonly extentM: Point,
    public centre: Point,
  ) {}

  get box(): Box {
    const [[west, north], [east, south]] = [this.toCity([0, 0]), this.toCity(this.size)];
    return [west, south, east, north];
  }

  toCity([x, y]: Point): Point {
    return moved(this.centre, [x - this.size[0] / 2, this.size[1] / 2 - y], 1 / this.scale);
  }

  toScreen([x, y]: Point): Point {
    const { centre, size, scale } = this;
    return [size[0] / 2 + (x - centre[0]) * scale, size[1] / 2 - (y - centre[1]) * scale];
  }

  shows([x, y]: Point, marginPx: number): boolean {
    const { centre, size, scale } = this;
    const [east, north] = [Math.abs(x - centre[0]) * scale, Math.abs(y - centre[1]) * scale];
    return east < size[0] / 2 + marginPx && north < size[1] / 2 + marginPx;
  }

  zoom(factor: number): void {
    const whole = Math.min(this.size[0] / this.extentM[0], this.size[1] / this.extentM[1]);
    this.wanted = clamp(this.wanted * factor, Math.min(whole, CLOSEST / 2), CLOSEST);
  }

  drag([right, down]: Point): void {
    this.lookAt(moved(this.centre, [-right, down], 1 / this.scale));
  }

  lookAt([x, y]: Point): void {
    this.centre = [clamp(x, 0, this.extentM[0]), clamp(y, 0, this.extentM[1])];
    this.free = true;
  }

  update(size: Point, target: Point | undefined, passedMs: number): void {
    this.size = size;
    this.wanted ||= Math.max(Math.max(...size) / FIRST_SPAN_M, 5);
    this.scale =
      this.wanted * ((this.scale || this.wanted) / this.wanted) ** Math.exp(-passedMs / ZOOM_MS);
    if (!target || this.free) return;
    const left = this.placed ? Math.exp(-passedMs / FOLLOW_MS) : 0;
    this.centre = moved(target, moved(this.centre, target, -1), left);
    this.placed = true;
  }
}
