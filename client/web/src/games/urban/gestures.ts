// Tells clicks, drags and pinches apart. Places are CSS pixels of the picture.
import { distance, moved, type Point } from "../../maths";
import type { Camera } from "./camera";

/** A pointer that has moved further than this is dragging the map. */
const DRAG_PX = 8;

export class Gestures {
  /** Where each pointer that is down was last. */
  private readonly pointers = new Map<number, Point>();
  /** Where the press began, while it may still be a click. */
  private click: Point | null = null;

  constructor(private readonly camera: Pick<Camera, "drag" | "zoom">) {}

  press(id: number, place: Point): void {
    this.pointers.set(id, place);
    this.click = this.pointers.size === 1 ? place : null;
  }

  move(id: number, place: Point): void {
    const last = this.pointers.get(id);
    if (!last) return;
    this.pointers.set(id, place);
    if (this.click && distance(place, this.click) > DRAG_PX) this.click = null;
    const [, other] = [...this.pointers].find(([it]) => it !== id) ?? [];
    if (other) this.camera.zoom((distance(place, other) || 1) / (distance(last, other) || 1));
    else if (!this.click) this.camera.drag(moved(place, last, -1));
  }

  /** Gives the place of the click that this ends, if it is one. */
  release(id: number): Point | null {
    const click = this.pointers.delete(id) ? this.click : null;
    this.click = null;
    return click;
  }
}
