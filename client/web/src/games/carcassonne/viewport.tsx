// A window on the board, with pan and zoom.
import { useSignal } from "@preact/signals";
import type { ComponentChildren, RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Cell } from "../../generated/carcassonne";
import { IconButton } from "../../widgets/icon";
import { useShortcuts } from "../../widgets/shortcuts";
import { type Camera, overview, pan, reveal, type Size, zoom } from "./camera";
import { cellKey } from "./draft";
import { isTouch, watchGestures } from "./gestures";

const ZOOM_STEP = 1.3;
/** Below `cramped` the spots for followers are too small to hit, so a chosen cell is seen `close`. */
const MOUSE_SCALES = { cramped: 0.45, close: 0.9 };
const FINGER_SCALES = { cramped: 0.9, close: 1.2 };
const PAN_PX = 120;
const PAN_KEYS: Record<string, [number, number]> = {
  w: [0, PAN_PX],
  a: [PAN_PX, 0],
  s: [0, -PAN_PX],
  d: [-PAN_PX, 0],
};

interface Props {
  /** What is kept in sight until the player moves the board. */
  cells: Cell[];
  /** A cell that must be in sight whatever the player did before. */
  focus: Cell | null;
  /** Is given the element that takes the keyboard's focus. */
  surface: RefObject<HTMLDivElement | null>;
  /** The keys that work now, for whoever comes by keyboard. */
  hint: string;
  children: ComponentChildren;
}

export function Viewport({ cells, focus, surface, hint, children }: Props) {
  const size = useSignal<Size | null>(null);
  const manual = useSignal<Camera | null>(null);

  const automatic = (room: Size) => {
    const whole = overview(cells, room);
    const { cramped, close } = isTouch() ? FINGER_SCALES : MOUSE_SCALES;
    return focus && whole.scale < cramped ? reveal(whole, focus, room, close) : whole;
  };
  const camera = manual.value ?? (size.value && automatic(size.value));
  const shown = useRef(camera);
  shown.current = camera;
  const steer = (change: (camera: Camera, room: Size) => Camera) => {
    const from = manual.value ?? shown.current;
    if (from && size.value) manual.value = change(from, size.value);
  };
  const zoomBy = (factor: number) =>
    steer((from, { width, height }) => zoom(from, [width / 2, height / 2], factor));
  const showAll = () => {
    manual.value = null;
  };

  useLayoutEffect(() => {
    const element = surface.current;
    if (!element) return;
    const observer = new ResizeObserver(() => {
      size.value = { width: element.clientWidth, height: element.clientHeight };
    });
    observer.observe(element);
    const unwatch = watchGestures(element, {
      pan: (dx, dy) => steer((from) => pan(from, dx, dy)),
      zoom: (about, factor) => steer((from) => zoom(from, about, factor)),
    });
    return () => {
      observer.disconnect();
      unwatch();
    };
  }, []);

  useLayoutEffect(() => {
    // The bar below may grow with a draft, and must not cover it.
    if (focus && manual.value) steer((from, room) => reveal(from, focus, room, 0));
  }, [focus && cellKey(focus), size.value?.height]);

  useShortcuts((key) => {
    const shift = PAN_KEYS[key];
    if (shift) steer((from) => pan(from, ...shift));
    else if (key === "+" || key === "=") zoomBy(ZOOM_STEP);
    else if (key === "-") zoomBy(1 / ZOOM_STEP);
    else if (key === "0") showAll();
    else return false;
    return true;
  });

  return (
    <div class="viewport">
      <div
        class="surface"
        ref={surface}
        role="application"
        aria-label="The board"
        aria-describedby="board-keys"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it is played by keys
        tabIndex={0}
      >
        <svg aria-hidden="true">
          {camera && (
            <g
              class={manual.value ? "world" : "world gliding"}
              style={{
                transform: `translate(${camera.x}px,${camera.y}px) scale(${camera.scale})`,
                "--piece": pieceScale(camera),
              }}
            >
              {children}
            </g>
          )}
        </svg>
      </div>
      <p class="board-keys" id="board-keys">
        {hint}
      </p>
      <div class="zoom">
        {manual.value && <IconButton icon="fit" label="Show the whole board" onClick={showAll} />}
        <IconButton icon="minus" label="Zoom out" onClick={() => zoomBy(1 / ZOOM_STEP)} />
        <IconButton icon="plus" label="Zoom in" onClick={() => zoomBy(ZOOM_STEP)} />
      </div>
    </div>
  );
}

/** Followers and points shrink less than the tiles do, so that they can be read from afar. */
function pieceScale({ scale }: Camera): string {
  return Math.min(Math.max(0.75 / scale, 1.15), 1.9).toFixed(1);
}
