// Helpers for drawing on a 2D canvas.
import { type Point, TAU } from "../maths";

export type Pen = CanvasRenderingContext2D;

export function createCanvas(width: number, height = width): Pen {
  const pen = Object.assign(document.createElement("canvas"), { width, height }).getContext("2d");
  if (!pen) throw new Error("This browser cannot draw on a canvas.");
  return pen;
}

/** A number from 0 to 1 that is always the same for `seed`. */
export function scatter(seed: number): number {
  const mixed = Math.imul(seed ^ (seed >>> 15), 0x2c1b3c6d);
  return (Math.imul(mixed ^ (mixed >>> 12), 0x297a2d39) >>> 8) / 2 ** 24;
}

export function pick<T>(choices: readonly T[], seed: number): T {
  return choices[Math.floor(scatter(seed) * choices.length)] as T;
}

export function trace(path: CanvasPath, points: readonly Point[]): void {
  for (const [index, [x, y]] of points.entries()) {
    if (index === 0) path.moveTo(x, y);
    else path.lineTo(x, y);
  }
}

export function disc(pen: Pen, [x, y]: Point, radius: number, fill: string): void {
  pen.beginPath();
  pen.arc(x, y, radius, 0, TAU);
  paint(pen, fill);
}

/** Fills the pen's path, or another, in which a ring within a ring is a hole. */
export function paint(pen: Pen, colour: string, path?: Path2D): void {
  pen.fillStyle = colour;
  if (path) pen.fill(path, "evenodd");
  else pen.fill();
}

/** Begins a new path through `points`. */
export function polyline(pen: Pen, points: readonly Point[]): void {
  pen.beginPath();
  trace(pen, points);
}

/** Strokes the pen's path, or another. */
export function outline(pen: Pen, colour: string, width: number, path?: Path2D): void {
  [pen.strokeStyle, pen.lineWidth] = [colour, width];
  if (path) pen.stroke(path);
  else pen.stroke();
}

/** Text with a light rim, centred above a point of the screen. */
export function caption(
  pen: Pen,
  text: string,
  [x, y]: Point,
  font: string,
  fill = "#2b2723",
): void {
  pen.font = `${font} system-ui, "Noto Sans", sans-serif`;
  [pen.textAlign, pen.lineJoin, pen.lineWidth] = ["center", "round", 3];
  [pen.strokeStyle, pen.fillStyle] = ["#fffdf9dd", fill];
  pen.strokeText(text, x, y);
  pen.fillText(text, x, y);
}

/** A word on a dark plate, centred above a point of the screen. No caption can look like it. */
export function plate(pen: Pen, word: string, [x, y]: Point): void {
  pen.font = '700 8px system-ui, "Noto Sans", sans-serif';
  const width = pen.measureText(word).width + 6;
  pen.fillStyle = "#2b2723";
  pen.fillRect(x - width / 2, y - 8, width, 10);
  [pen.textAlign, pen.fillStyle] = ["center", "#fffdf9"];
  pen.fillText(word, x, y);
}
