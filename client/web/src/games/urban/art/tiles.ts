// Caches the painted city in squares, so that a frame only has to copy them.
import { createCanvas, type Pen } from "../../../widgets/canvas";
import type { Camera } from "../camera";
import type { City } from "../city";
import { paintGround } from "./ground";

const TILE_PX = 384;
const KEPT = 160;
/** The longer side of the picture of the whole city. */
const OVERVIEW_PX = 1600;
/** No more tiles are begun in a frame after this long. */
const PAINTING_MS = 6;

export class Tiles {
  /** The whole city. It stands in for tiles that are not painted yet. */
  readonly overview: HTMLCanvasElement;
  /** The least lately used first. */
  private readonly tiles = new Map<string, HTMLCanvasElement>();

  constructor(private readonly city: City) {
    const [wide, high] = city.extentM;
    const scale = OVERVIEW_PX / Math.max(wide, high);
    const pen = createCanvas(Math.ceil(wide * scale), Math.ceil(high * scale));
    paintGround(pen, city, [0, 0, wide, high]);
    this.overview = pen.canvas;
  }

  /** The pen counts the canvas's own pixels, of which a CSS pixel has `density`. */
  draw(pen: Pen, camera: Camera, density: number): void {
    const [[wide, high], [west, south, east, north]] = [this.city.extentM, camera.box];
    const place = (x: number, y: number, toX: number, toY: number) => {
      const pixel = (x: number, y: number) =>
        camera.toScreen([x, y]).map((it) => Math.round(it * density));
      const [[left = 0, top = 0], [right = 0, bottom = 0]] = [pixel(x, toY), pixel(toX, y)];
      return [left, top, right - left, bottom - top] as const;
    };
    const scale = camera.scale * density;
    const sideM = TILE_PX / 2 ** (Math.ceil(2 * Math.log2(scale) - 0.2) / 2);
    const span = (low: number, high: number, most: number) => {
      const first = Math.floor(Math.max(low, 0) / sideM);
      const end = Math.ceil(Math.min(high, most) / sideM);
      return Array.from({ length: Math.max(end - first, 0) }, (_, step) => (first + step) * sideM);
    };
    const isFar = scale <= this.overview.width / wide;
    const corners = isFar
      ? []
      : span(south, north, high).flatMap((y) => span(west, east, wide).map((x) => [x, y] as const));
    const untilMs = performance.now() + PAINTING_MS;
    const tiles = corners.map(([x, y]) => ({ x, y, tile: this.tile(x, y, sideM, untilMs) }));
    if (isFar || tiles.some(({ tile }) => !tile))
      pen.drawImage(this.overview, ...place(0, 0, wide, high));
    for (const { x, y, tile } of tiles) {
      if (tile) pen.drawImage(tile, ...place(x, y, x + sideM, y + sideM));
    }
  }

  private tile(x: number, y: number, sideM: number, untilMs: number): HTMLCanvasElement | null {
    const key = `${x} ${y} ${sideM}`;
    let tile = this.tiles.get(key);
    if (!tile) {
      if (performance.now() > untilMs) return null;
      const pen = createCanvas(TILE_PX);
      paintGround(pen, this.city, [x, y, x + sideM, y + sideM]);
      tile = pen.canvas;
    }
    this.tiles.delete(key);
    this.tiles.set(key, tile);
    const [oldest] = this.tiles.keys();
    if (oldest && this.tiles.size > KEPT) this.tiles.delete(oldest);
    return tile;
  }
}
