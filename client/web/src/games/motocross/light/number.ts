// A seat's number on its colour. Copying a picture of it costs far less than writing text.
import type { Seat } from "../../../generated/protocol";
import { clamp, type Triple } from "../../../maths";
import { createCanvas, disc } from "../../../widgets/canvas";
import { seatColours } from "../../../widgets/seat";
import type { Painter } from "./painter";

const WIDTH_M = 0.34;
/** Farther away it shrinks no more, so that it can still be read. */
const SHRINKS_UNTIL_M = 12;

/** For each seat, in sizes of 16, 32, 64 and 128 pixels. */
const pictures = new Map<string, HTMLCanvasElement>();

export function paintNumber({ pen, projection }: Painter, seat: Seat, at: Triple): void {
  const flat = projection.point(at);
  if (!flat) return;
  const [x, y, scale] = flat;
  const size = WIDTH_M * Math.max(scale, projection.focal / SHRINKS_UNTIL_M);
  const side = clamp(2 ** Math.ceil(Math.log2(size)), 16, 128);
  const key = `${seat} ${side}`;
  const picture = pictures.get(key) ?? draw(seat, side);
  pictures.set(key, picture);
  pen.drawImage(picture, x - size / 2, y - size / 2, size, size);
}

function draw(seat: Seat, side: number): HTMLCanvasElement {
  const pen = createCanvas(side);
  const { fill, ink } = seatColours(seat);
  disc(pen, [side / 2, side / 2], side / 2, fill);
  pen.font = `800 ${side * 0.75}px system-ui, sans-serif`;
  [pen.textAlign, pen.textBaseline, pen.fillStyle] = ["center", "middle", ink];
  pen.fillText(String(seat + 1), side / 2, side * 0.55);
  return pen.canvas;
}
