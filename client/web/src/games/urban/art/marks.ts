// Draws landmarks, routes and speech bubbles over the city. The pen counts CSS pixels.
import { clamp, distance, moved, type Point } from "../../../maths";
import { caption, disc, outline, type Pen, paint, polyline, trace } from "../../../widgets/canvas";
import type { Camera } from "../camera";

/** How far inside the picture's edge a pointer stays: at the sides, and at the top and the bottom. */
const INSET_PX: Point = [42, 110];
const BUBBLE_CHARS = 46;

/** A place worth going to. */
export interface Landmark {
  at: Point;
  name: string;
  radiusM: number;
  colour: string;
  /** Whether it is pointed to when it is out of the picture. */
  pointed: boolean;
  /** Whether there is nothing left to do there. */
  done: boolean;
}

function flag(pen: Pen, [x, y]: Point, colour: string): void {
  const path = new Path2D(`M${x} ${y}v-22l15 5.5l-15 5.5`);
  paint(pen, colour, path);
  outline(pen, "#2b2723", 1.6, path);
}

function pointer(pen: Pen, camera: Camera, { at, colour }: Landmark, from: Point): void {
  const middle = moved([0, 0], camera.size, 0.5);
  const way = moved(camera.toScreen(at), middle, -1);
  const room = (axis: 0 | 1) => Math.max(middle[axis] - INSET_PX[axis], 20) / Math.abs(way[axis]);
  const place = moved(middle, way, Math.min(room(0), room(1)));
  pen.save();
  pen.translate(...place);
  pen.rotate(Math.atan2(way[1], way[0]));
  const arrow = new Path2D("M13 0L-8-10L-3 0L-8 10L13 0");
  paint(pen, colour, arrow);
  outline(pen, "#fff", 2, arrow);
  pen.restore();
  caption(pen, `${Math.round(distance(at, from))} m`, moved(place, [0, 27]), "700 12px");
}

export function drawLandmark(pen: Pen, camera: Camera, mark: Landmark, from: Point): void {
  const [at, radius] = [camera.toScreen(mark.at), mark.radiusM * camera.scale];
  if (mark.pointed && !camera.shows(mark.at, 0)) pointer(pen, camera, mark, from);
  if (!camera.shows(mark.at, radius + 80)) return;
  if (!mark.done) {
    disc(pen, at, radius, `${mark.colour}22`);
    pen.setLineDash([7, 6]);
    outline(pen, mark.colour, 2);
    pen.setLineDash([]);
    flag(pen, at, mark.colour);
  }
  if (camera.scale > 0.9 || mark.pointed)
    caption(pen, mark.name, moved(at, [0, 17]), "italic 600 13px");
}

/** The way ahead as a dotted line, and a ring where it is to end. */
export function drawRoute(
  pen: Pen,
  camera: Camera,
  way: readonly Point[],
  goal: Point | null,
  colour: string,
): void {
  // From its far end, so that the dots stand still.
  polyline(pen, way.map((point) => camera.toScreen(point)).reverse());
  pen.setLineDash([0.1, 9]);
  outline(pen, "#fff", 5.5);
  outline(pen, colour, 3.5);
  pen.setLineDash([]);
  if (!goal) return;
  disc(pen, camera.toScreen(goal), 7, "#ffffff60");
  outline(pen, colour, 2.5);
}

/** A line of chat over a point of the screen. */
export function drawBubble(pen: Pen, line: string, [x, y]: Point): void {
  const letters = [...line];
  const text = letters.length > BUBBLE_CHARS ? `${letters.slice(0, BUBBLE_CHARS).join("")}…` : line;
  [pen.font, pen.textAlign] = ['13px system-ui, "Noto Sans", sans-serif', "center"];
  const width = clamp(pen.measureText(text).width, 10, 320);
  pen.beginPath();
  pen.roundRect(x - width / 2 - 8, y - 29, width + 16, 23, 9);
  trace(pen, [
    [x - 5, y - 7],
    [x + 5, y - 7],
    [x, y],
  ]);
  outline(pen, "#2b272360", 2);
  paint(pen, "#fffdf9");
  pen.fillStyle = "#2b2723";
  pen.fillText(text, x, y - 13, width);
}
