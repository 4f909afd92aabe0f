// Draws food, potions, keys, coins and treasure.
import type { Item } from "../../../generated/urban";
import type { Point } from "../../../maths";
import { createCanvas, disc, outline, type Pen } from "../../../widgets/canvas";

/** Each is layers of an SVG path within 10 units of its middle, and the colour that fills it. */
export const ICONS: Record<Item, [string, string][]> = {
  food: [
    ["M0-4C4-8 9-4 8 1S3 10 0 8C-3 10-7 6-8 1S-4-8 0-4z", "#d8452f"],
    ["M0-4C0-8 2-10 6-9 5-6 3-5 0-4z", "#5f9a3c"],
  ],
  potion: [
    ["M-2.5-8h5v5a6.5 6.5 0 1 1-5 0z", "#a45be0"],
    ["M-3.5-10h7v3h-7z", "#c9a068"],
  ],
  key: [["M-1-2h11v8H7V2H5v3H2V2h-3a4.8 4.8 0 1 1 0-4z", "#7fd3e6"]],
  coin: [
    ["M-6 0a6 6 0 1 0 12 0A6 6 0 1 0-6 0z", "#f4c430"],
    ["M-.8-3h1.6v6H-.8z", "#f4c430"],
  ],
  treasure: [
    ["M-9 8V-2q0-6 5-6h8q5 0 5 6V8z", "#9a5f2c"],
    ["M-9-2H9v3H2v3h-4V1h-7z", "#f4c430"],
  ],
};
export const INK = "#3d2c1e";

/** Half of a sprite's side, in the icons' units. */
const REACH = 14;

/** Each is painted once for each size, because hundreds may be in sight. */
export class Items {
  private readonly sprites = new Map<Item, HTMLCanvasElement>();

  /** The pen counts CSS pixels, each of which has `density` of the canvas's own. */
  draw(pen: Pen, item: Item, [x, y]: Point, radiusPx: number, density: number): void {
    const side = Math.round(((2 * REACH * radiusPx) / 10) * density);
    let sprite = this.sprites.get(item);
    if (sprite?.width !== side) {
      sprite = paintSprite(item, side);
      this.sprites.set(item, sprite);
    }
    const size = side / density;
    pen.drawImage(sprite, x - size / 2, y - size / 2, size, size);
  }
}

function paintSprite(item: Item, side: number): HTMLCanvasElement {
  const [pen, scale] = [createCanvas(side), side / (2 * REACH)];
  pen.setTransform(scale, 0, 0, scale, side / 2, side / 2);
  pen.lineJoin = "round";
  disc(pen, [0, 0], item === "coin" ? 9 : 13, "#fffbe870");
  for (const [line, fill] of ICONS[item]) {
    const path = new Path2D(line);
    pen.fillStyle = fill;
    pen.fill(path);
    outline(pen, INK, 1.2, path);
  }
  return pen.canvas;
}
