// A course's landscape: its ground carried on into hills, and a chart of what lies where.
import { DataTexture, MathUtils, Vector3, Vector4 } from "three";
import type { Details } from "../../../generated/motocross";
import { clamp, sum, wrap } from "../../../maths";
import type { Course } from "../../../netcode/course";
import { noise } from "../noise";
import { PALETTES, type Palette } from "../palette";
import { smoothed } from "./noise-tile";

/** How far round the path's bounds the chart goes. */
const MARGIN_M = 60;
/** How far beyond the dirt the distance to the path is known. */
const VERGE_M = 12;
const FINEST_TEXEL_M = 0.5;
const MOST_TEXELS = 1536;
/** The hills reach their height this far beyond the terrain. */
const FOOTHILLS_M = 130;

export class Land {
  readonly palette: Palette;
  readonly halfWidthM: number;
  /** The greatest distance from the path that the chart tells. */
  readonly reachM: number;
  /** The chart's west and south edges, its width and its depth. */
  readonly bounds: Vector4;
  private readonly texelM: number;
  private readonly columns: number;
  private readonly rows: number;
  /** For each texel: how far left of the path, how far from it, how sunlit and how rutted. */
  private readonly texels: Uint8ClampedArray;

  constructor(
    readonly course: Course,
    readonly details: Details,
  ) {
    this.palette = PALETTES[details.theme] ?? PALETTES.meadow;
    this.halfWidthM = details.width_m / 2;
    this.reachM = this.halfWidthM + VERGE_M;
    const [xs, ys] = [course.path.map(([x]) => x), course.path.map(([, y]) => y)];
    const [west, south] = [Math.min(...xs) - MARGIN_M, Math.min(...ys) - MARGIN_M];
    const [width, depth] = [Math.max(...xs) + MARGIN_M - west, Math.max(...ys) + MARGIN_M - south];
    this.texelM = Math.max(FINEST_TEXEL_M, Math.max(width, depth) / MOST_TEXELS);
    this.columns = Math.ceil(width / this.texelM);
    this.rows = Math.ceil(depth / this.texelM);
    this.bounds = new Vector4(west, south, this.columns * this.texelM, this.rows * this.texelM);
    this.texels = new Uint8ClampedArray(this.columns * this.rows * 4).fill(255);
    this.chartPath();
  }

  height(x: number, y: number): number {
    const { terrain } = this.course;
    const [east, north] = terrain.extentM;
    const beyondM = Math.hypot(x - clamp(x, 0, east), y - clamp(y, 0, north));
    if (beyondM === 0) return terrain.height(x, y);
    const hills = 0.75 * noise(x / 110, y / 110) + 0.25 * noise(x / 37, y / 37);
    const rise = MathUtils.smoothstep(beyondM, 0, FOOTHILLS_M) * this.palette.hillsM;
    return terrain.height(x, y) + rise * (hills - 0.15);
  }

  /** The point on the ground at a station. */
  at(alongM: number, leftM: number): Vector3 {
    const [x, y] = this.course.place(alongM, leftM);
    return new Vector3(x, y, this.height(x, y));
  }

  heading(alongM: number): number {
    const [east, north] = this.course.direction(alongM);
    return Math.atan2(north, east);
  }

  /** One over the radius of the path's turn, positive to the left. */
  bend(alongM: number): number {
    return wrap(this.heading(alongM + 1) - this.heading(alongM - 1)) / 2;
  }

  /** The distance from the nearest dirt, up to a verge's width. It is negative on the dirt. */
  clearance(x: number, y: number): number {
    const column = clamp(Math.floor((x - this.bounds.x) / this.texelM), 0, this.columns - 1);
    const row = clamp(Math.floor((y - this.bounds.y) / this.texelM), 0, this.rows - 1);
    const away = this.texels[(row * this.columns + column) * 4 + 1] ?? 255;
    return (away / 255) * this.reachM - this.halfWidthM;
  }

  /** Casts a soft, round shadow for good. */
  shade(x: number, y: number, radiusM: number): void {
    this.around(x, y, radiusM, (at, dx, dy) => {
      const lit = MathUtils.smoothstep(Math.hypot(dx, dy), radiusM * 0.55, radiusM);
      this.texels[at + 2] = Math.min(this.texels[at + 2] ?? 255, 40 + lit * 215);
    });
  }

  chart(): DataTexture {
    return smoothed(new DataTexture(new Uint8Array(this.texels.buffer), this.columns, this.rows));
  }

  private chartPath(): void {
    const { course, texels, reachM } = this;
    const nearest = new Float32Array(this.columns * this.rows).fill(reachM ** 2);
    const stepM = Math.max(1, this.texelM);
    for (let alongM = 0; alongM < course.lengthM; alongM += stepM) {
      const [x, y] = course.place(alongM);
      const [east, north] = course.direction(alongM);
      const bends = [-8, -4, 0, 4, 8].map((aheadM) => Math.abs(this.bend(alongM + aheadM)));
      const rutted = clamp(sum(bends) * 4, 0, 1);
      this.around(x, y, reachM, (at, dx, dy) => {
        const leftM = dy * east - dx * north;
        const pastM = Math.max(Math.abs(dx * east + dy * north) - stepM / 2, 0);
        const squared = leftM * leftM + pastM * pastM;
        if (squared >= (nearest[at / 4] ?? 0)) return;
        nearest[at / 4] = squared;
        texels[at] = (0.5 + leftM / (this.halfWidthM * 3)) * 255;
        texels[at + 1] = (Math.sqrt(squared) / reachM) * 255;
        texels[at + 3] = rutted * 255;
      });
    }
  }

  /** Visits the texels of a square, with their offsets from its middle. It spares the border. */
  private around(
    x: number,
    y: number,
    radiusM: number,
    visit: (at: number, dx: number, dy: number) => void,
  ): void {
    const { texelM, columns, rows } = this;
    const [east, north] = [x - this.bounds.x, y - this.bounds.y];
    const first = (at: number) => Math.max(Math.floor((at - radiusM) / texelM), 8);
    const last = (at: number, side: number) => Math.min((at + radiusM) / texelM, side - 9);
    for (let row = first(north); row <= last(north, rows); row++) {
      for (let column = first(east); column <= last(east, columns); column++) {
        const at = (row * columns + column) * 4;
        visit(at, (column + 0.5) * texelM - east, (row + 0.5) * texelM - north);
      }
    }
  }
}
