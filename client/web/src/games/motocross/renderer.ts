// What the 3D view and the light view have in common.
import type { Seat } from "../../generated/protocol";
import type { Triple } from "../../maths";
import type { Moment } from "./situation";

export interface Shot {
  moment: Moment | null;
  /** Whom the camera follows. */
  subject: Seat;
  /** The race time, negative before the start. */
  raceS: number;
}

export interface Renderer {
  /** `frameMs` is the time since the last drawing. */
  draw(shot: Shot, frameMs: number): void;
  /** Where a point is in the picture, from 0 to 1 across and down, if it is in sight. */
  locate(point: Triple): { x: number; y: number; distanceM: number } | null;
  dispose?(): void;
}

/** Gives a canvas the pixels of its place on the screen, up to `most` of them. */
export function pixelSize(canvas: HTMLCanvasElement, most: number): [number, number] {
  const [across, down] = [Math.max(canvas.clientWidth, 1), Math.max(canvas.clientHeight, 1)];
  const scale = Math.min(devicePixelRatio, Math.sqrt(most / (across * down)));
  return [Math.ceil(across * scale), Math.ceil(down * scale)];
}
