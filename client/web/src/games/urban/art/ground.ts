// Paints the city itself. The pen counts metres, with north up.
import { GROUNDS, type Ground, type Trade } from "../../../generated/urban";
import { moved, type Point } from "../../../maths";
import {
  createCanvas,
  disc,
  outline,
  type Pen,
  paint,
  pick,
  scatter,
  trace,
} from "../../../widgets/canvas";
import type { Box, City, Shape } from "../city";
import { roof } from "./roofs";

const COLOURS = new Map<Ground, string>(GROUNDS.map(({ name, colour }) => [name, colour]));
const LEAVES = ["#6c9a5c", "#7aa562", "#5f8f5a", "#86ab60"];
const PARASOLS: Record<Trade, string | null> = {
  food: "#d9822b",
  commerce: "#7b5ea7",
  health: "#d1495b",
  culture: "#2f7f9d",
  transport: "#5b6770",
  street: null,
};
const SHADOW = "#3a2a3038";
/** Where a building's shadow falls. Nothing reaches further from its shape. */
const FALL: Point = [1.5, -2];
const MARGIN_M = 5;
/** Below this many pixels for a metre, textures and slopes are left out. */
const FINE = 2;
const [GRAIN_M, GRAIN_PX] = [16, 256];

/** The size of a ground's marks in pixels, how many there are, and how strong. */
const GRAINS: Partial<Record<Ground, [number, number, number, number]>> = {
  paving: [3, 3, 900, 0.04],
  road: [7, 5, 900, 0.05],
  square: [14, 14, 260, 0.05],
  grass: [2, 6, 900, 0.09],
  wood: [9, 9, 500, 0.09],
  sand: [2, 2, 1200, 0.1],
  water: [30, 2, 46, 0.16],
  floor: [64, 6, 160, 0.06],
  bridge: [5, 40, 200, 0.06],
};

const paths = new WeakMap<Shape, Path2D>();
const grains = new Map<Ground, CanvasPattern | null>();

function overlap(a: Box, b: Box, marginM: number): boolean {
  return Math.max(a[0] - b[2], b[0] - a[2], a[1] - b[3], b[1] - a[3]) < marginM;
}

function pathOf(shape: Shape): Path2D {
  const known = paths.get(shape);
  if (known) return known;
  const path = new Path2D();
  for (const line of shape.lines) {
    trace(path, line);
    if (shape.widthM === 0) path.closePath();
  }
  paths.set(shape, path);
  return path;
}

function grain(ground: Ground, colour: string): CanvasPattern | null {
  const [pen, [wide, high, count, strength]] = [
    createCanvas(GRAIN_PX),
    GRAINS[ground] ?? [1, 1, 0, 0],
  ];
  pen.fillStyle = colour;
  pen.fillRect(0, 0, GRAIN_PX, GRAIN_PX);
  for (let mark = 1; mark <= count; mark++) {
    const place = (seed: number, step: number) =>
      Math.floor((scatter(seed) * GRAIN_PX) / step) * step;
    pen.fillStyle =
      mark % 3 || ground === "water"
        ? `rgb(255 255 255/${1.6 * strength})`
        : `rgb(40 30 20/${strength})`;
    pen.fillRect(place(mark * 7, wide), place(mark * 7 + 3, high), wide, high);
  }
  const pattern = pen.createPattern(pen.canvas, "repeat");
  pattern?.setTransform(new DOMMatrix().scale(GRAIN_M / GRAIN_PX));
  return pattern;
}

function styleOf(ground: Ground, fine: boolean): string | CanvasPattern {
  const colour = COLOURS.get(ground) ?? "#000";
  if (!fine || !GRAINS[ground]) return colour;
  if (!grains.has(ground)) grains.set(ground, grain(ground, colour));
  return grains.get(ground) ?? colour;
}

function flat(pen: Pen, shape: Shape, fine: boolean): void {
  const [{ ground, widthM }, path] = [shape, pathOf(shape)];
  const isCut = ground === "door" || ground === "locked_door" || ground === "window";
  pen.lineCap = isCut ? "butt" : "round";
  if (fine && ground === "water") outline(pen, "#8b8478", widthM + 1.2, path);
  if (fine && ground === "bridge") outline(pen, "#6b5640", widthM + 0.7, path);
  [pen.fillStyle, pen.strokeStyle] = [styleOf(ground, fine), styleOf(ground, fine)];
  pen.lineWidth = isCut ? 1.1 : widthM;
  if (widthM === 0) pen.fill(path, "evenodd");
  else pen.stroke(path);
}

/** A way through buildings is shown as a cut in their roofs, and a roof on posts as a shade. */
function passage(pen: Pen, shape: Shape, others: [number, Shape][], fine: boolean): void {
  if (shape.widthM === 0) {
    paint(pen, SHADOW, pathOf(shape));
    return;
  }
  for (const [, other] of others) {
    if (other.ground !== "building" || !overlap(shape.box, other.box, 0)) continue;
    pen.save();
    pen.clip(pathOf(other), "evenodd");
    pen.lineCap = "round";
    if (fine) outline(pen, "#4a2c2288", shape.widthM + 0.5, pathOf(shape));
    outline(pen, "#bdb2a2", shape.widthM, pathOf(shape));
    pen.restore();
  }
}

function tree(pen: Pen, at: Point, seed: number): void {
  const radiusM = 1.9 + 1.1 * scatter(seed);
  disc(pen, moved(at, FALL, 0.6), radiusM, SHADOW);
  disc(pen, at, radiusM, pick(LEAVES, seed + 1));
  disc(pen, moved(at, [-0.22, 0.25], radiusM), radiusM * 0.62, "#e6f0a032");
  disc(pen, moved(at, [-0.34, 0.38], radiusM), radiusM * 0.3, "#e6f0a032");
}

/** A parasol in the colour of its trade. */
function parasol(pen: Pen, [x, y]: Point, colour: string): void {
  disc(pen, [x + 0.3, y - 0.4], 1, SHADOW);
  disc(pen, [x, y], 1, "#fffaf0");
  pen.fillStyle = `${colour}70`;
  for (let quarter = 0; quarter < 4; quarter++) {
    pen.beginPath();
    pen.moveTo(x, y);
    pen.arc(x, y, 1, (quarter * Math.PI) / 2, ((quarter + 0.55) * Math.PI) / 2);
    pen.fill();
  }
}

/** Paints the part of the city in `box` over the whole of the pen's canvas. */
export function paintGround(pen: Pen, city: City, [west, south, east, north]: Box): void {
  const scale = pen.canvas.width / (east - west);
  const fine = scale >= FINE;
  const meets = (box: Box) => overlap(box, [west, south, east, north], MARGIN_M);
  const holds = (at: Point) => meets([...at, ...at]);
  pen.setTransform(scale, 0, 0, -scale, -west * scale, north * scale);
  pen.rect(0, 0, ...city.extentM);
  pen.clip();
  [pen.fillStyle, pen.lineJoin] = [styleOf("paving", fine), "round"];
  pen.fill();

  const shapes = [...city.shapes.entries()].filter(([, { box }]) => meets(box));
  const isBuilt = ({ ground }: Shape) =>
    ["building", "floor", "wall", "door", "locked_door", "window", "passage"].includes(ground);
  for (const [, shape] of shapes) if (!isBuilt(shape)) flat(pen, shape, fine);
  if (fine) {
    // One path, so that shadows do not darken each other.
    const shadows = new Path2D();
    for (const [, shape] of shapes) {
      if (shape.ground !== "building") continue;
      const fallen = new DOMMatrix().translate(...FALL);
      if (shape.lines.length === 1) shadows.addPath(pathOf(shape), fallen);
      else {
        const ringed = new Path2D();
        ringed.addPath(pathOf(shape), fallen);
        paint(pen, SHADOW, ringed);
      }
    }
    pen.fillStyle = SHADOW;
    pen.fill(shadows);
  }
  for (const [index, shape] of shapes) {
    if (shape.ground === "building") roof(pen, shape, pathOf(shape), index, fine);
    else if (shape.ground === "passage") passage(pen, shape, shapes, fine);
    else if (isBuilt(shape)) flat(pen, shape, fine);
  }
  for (const [index, at] of city.trees.entries()) if (holds(at)) tree(pen, at, 2 * index);
  for (const { at, trade } of fine ? city.details.services : []) {
    const colour = PARASOLS[trade];
    if (colour && holds(at)) parasol(pen, at, colour);
  }
}
