// Turns drags, pinches and the wheel into pan and zoom.
import { distance } from "../../maths";
import type { Xy } from "./art/geometry";

/** A press that strays less than this is still a click. */
const CLICK_SLACK_PX = 6;
const WHEEL_PX_TO_DOUBLE = 400;
const WHEEL_LINE_PX = 30;

interface Gestures {
  pan(dx: number, dy: number): void;
  zoom(about: Xy, factor: number): void;
}

/** Whether the device's main pointer is a finger. */
export function isTouch(): boolean {
  return matchMedia("(pointer: coarse)").matches;
}

/** Listens on `element` until the result is called. */
export function watchGestures(element: HTMLElement, gestures: Gestures): () => void {
  const pointers = new Map<number, Xy>();
  let dragged = false;
  const watching = new AbortController();
  const { signal } = watching;
  const position = (event: MouseEvent): Xy => {
    const { left, top } = element.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  };

  const press = (event: PointerEvent) => {
    if (event.button !== 0) return;
    if (pointers.size === 0) dragged = false;
    pointers.set(event.pointerId, position(event));
  };
  const move = (event: PointerEvent) => {
    const from = pointers.get(event.pointerId);
    if (!from) return;
    const to = position(event);
    if (!dragged && distance(from, to) < CLICK_SLACK_PX) return;
    dragged = true;
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    pointers.set(event.pointerId, to);
    const share = other ? 0.5 : 1;
    gestures.pan((to[0] - from[0]) * share, (to[1] - from[1]) * share);
    if (other) {
      const middle: Xy = [(to[0] + other[0]) / 2, (to[1] + other[1]) / 2];
      gestures.zoom(middle, distance(to, other) / Math.max(distance(from, other), 1));
    }
  };
  const release = (event: PointerEvent) => pointers.delete(event.pointerId);
  const wheel = (event: WheelEvent) => {
    event.preventDefault();
    // A touchpad's pinch comes as a wheel with the control key, in far smaller steps.
    const px = event.deltaY * (event.deltaMode === 0 ? 1 : WHEEL_LINE_PX) * (event.ctrlKey ? 4 : 1);
    gestures.zoom(position(event), 2 ** (-px / WHEEL_PX_TO_DOUBLE));
  };
  const click = (event: MouseEvent) => dragged && event.stopPropagation();

  element.addEventListener("pointerdown", press, { signal });
  element.addEventListener("wheel", wheel, { signal, passive: false });
  element.addEventListener("click", click, { signal, capture: true });
  addEventListener("pointermove", move, { signal });
  addEventListener("pointerup", release, { signal });
  addEventListener("pointercancel", release, { signal });
  return () => watching.abort();
}
