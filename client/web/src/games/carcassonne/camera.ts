// Computes the board's pan and zoom.
import type { Cell } from "../../generated/carcassonne";
import { clamp } from "../../maths";
import { origin, SIZE, type Xy } from "./art/geometry";

const MIN_SCALE = 0.15;
const MAX_SCALE = 2.4;
const MAX_FIT_SCALE = 1.1;
/** Round the laid tiles, in cells: the next tile may go on any side. */
const FIT_MARGIN = 1.05;
/** The strip along the top that the zoom buttons cover. */
const TOP_PX = 48;

/** Puts the board's position `p` on the pixel `p * scale + (x, y)`. */
export interface Camera {
  x: number;
  y: number;
  scale: number;
}

export interface Size {
  width: number;
  height: number;
}

/** Shows all of `cells`, and a ring of empty ones round them. */
export function overview(cells: Cell[], { width, height }: Size): Camera {
  const span = (axis: 0 | 1) => {
    const starts = cells.map((cell) => origin(cell)[axis]);
    const [low, high] = [Math.min(...starts), Math.max(...starts) + SIZE];
    return { middle: (low + high) / 2, length: high - low + 2 * FIT_MARGIN * SIZE };
  };
  const [across, down] = [span(0), span(1)];
  const scale = Math.min(
    width / across.length,
    Math.max(height - TOP_PX, 1) / down.length,
    MAX_FIT_SCALE,
  );
  return {
    x: width / 2 - across.middle * scale,
    y: (height + TOP_PX) / 2 - down.middle * scale,
    scale,
  };
}

/** Zooms so that what is under the pixel stays there. */
export function zoom(camera: Camera, [px, py]: Xy, factor: number): Camera {
  const least = Math.min(MIN_SCALE, camera.scale);
  const scale = clamp(camera.scale * factor, least, MAX_SCALE);
  const ratio = scale / camera.scale;
  return { x: px - (px - camera.x) * ratio, y: py - (py - camera.y) * ratio, scale };
}

export function pan(camera: Camera, dx: number, dy: number): Camera {
  return { ...camera, x: camera.x + dx, y: camera.y + dy };
}

/** Moves as little as shows all of `cell`, at `scale` or larger. */
export function reveal(camera: Camera, cell: Cell, size: Size, scale: number): Camera {
  const [left, top] = origin(cell);
  const px = (left + SIZE / 2) * camera.scale + camera.x;
  const py = (top + SIZE / 2) * camera.scale + camera.y;
  const near = zoom(camera, [px, py], Math.max(1, scale / camera.scale));
  const margin = SIZE * near.scale * 0.6;
  const shift = (at: number, length: number) => clamp(at, margin, length - margin) - at;
  return pan(near, shift(px, size.width), shift(py - TOP_PX, size.height - TOP_PX));
}
