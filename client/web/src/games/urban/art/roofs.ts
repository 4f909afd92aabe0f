// Draws the roofs of buildings.
import { distance, moved, type Point } from "../../../maths";
import { outline, type Pen, paint, pick, polyline } from "../../../widgets/canvas";
import type { Shape } from "../city";

const TILES = [
  "#c47c5c",
  "#b86c50",
  "#cf9068",
  "#c58660",
  "#ad6752",
  "#93909a",
  "#7f8b90",
  "#d0a07a",
];
/** Towards the sun. */
const SUN: Point = [-0.6, 0.8];
const DEEPEST_M = 5;

function corner(ring: Point[], index: number): Point {
  return ring[(index + ring.length) % ring.length] ?? [0, 0];
}

/** The slopes that rise from each wall of a ring. */
function slopes(pen: Pen, ring: Point[], isHole: boolean): void {
  const sides = ring.map((from, at) => ({ from, to: corner(ring, at + 1) }));
  const lengths = sides.map(({ from, to }) => distance(from, to) || 1e-3);
  const area = sides.reduce((sum, { from, to }) => sum + from[0] * to[1] - from[1] * to[0], 0) / 2;
  const hand = area > 0 === isHole ? -1 : 1;
  const inward = sides.map(({ from, to }, at) =>
    moved([0, 0], [from[1] - to[1], to[0] - from[0]], hand / (lengths[at] ?? 1)),
  );
  const girthM = lengths.reduce((sum, length) => sum + length);
  const depthM = Math.min(
    ring.length === 4 ? Math.min(...lengths) / 2 : Math.abs(area) / girthM,
    DEEPEST_M,
  );
  const ridge = ring.map((point, at) => {
    const [before, after] = [corner(inward, at - 1), corner(inward, at)];
    const mitre = 1 + before[0] * after[0] + before[1] * after[1];
    return moved(point, moved(before, after), depthM / Math.max(mitre, 0.5));
  });
  sides.forEach(({ from, to }, at) => {
    const [east, north] = corner(inward, at);
    const lit = -(east * SUN[0] + north * SUN[1]);
    pen.fillStyle = lit > 0 ? `rgb(255 240 215/${0.26 * lit})` : `rgb(50 20 30/${-0.26 * lit})`;
    polyline(pen, [from, to, corner(ridge, at + 1), corner(ridge, at)]);
    pen.fill();
  });
}

export function roof(pen: Pen, { lines }: Shape, path: Path2D, seed: number, fine: boolean): void {
  paint(pen, pick(TILES, seed), path);
  if (!fine) return;
  pen.save();
  pen.clip(path, "evenodd");
  for (const [index, ring] of lines.entries()) {
    if (ring.length > 2) slopes(pen, ring, index > 0 && lines.length < 20);
  }
  pen.restore();
  outline(pen, "#4a2c2288", 0.22, path);
}
