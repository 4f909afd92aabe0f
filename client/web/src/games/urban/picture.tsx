// The city's canvas. A click moves or attacks, a drag looks round, and the wheel zooms.
import { useEffect, useRef } from "preact/hooks";
import { distance, moved, type Point } from "../../maths";
import { agentRadiusPx } from "./art/agents";
import type { Moment } from "./figures";
import type { CityRenderer, Situation } from "./renderer";

/** A pointer that has moved further than this is dragging the map. */
const DRAG_PX = 8;
/** Sharper than this costs more than it shows. */
const DENSEST = 2;

interface Props {
  renderer: CityRenderer;
  situation: Situation;
  /** Asked for each frame. */
  moment(nowMs: number): Moment | null;
}

export function Picture(props: Props) {
  const latest = useRef(props);
  latest.current = props;
  const canvas = useRef<HTMLCanvasElement>(null);
  const press = useRef<{ from: Point; last: Point; dragged: boolean } | null>(null);
  const { renderer } = props;
  const { camera } = renderer;
  useEffect(() => {
    const pen = canvas.current?.getContext("2d", { alpha: false });
    if (!pen) return;
    let request = requestAnimationFrame(function frame() {
      request = requestAnimationFrame(frame);
      const [{ clientWidth, clientHeight }, nowMs] = [pen.canvas, performance.now()];
      const [width = 0, height = 0] = [clientWidth, clientHeight].map((it) =>
        Math.round(it * Math.min(devicePixelRatio, DENSEST)),
      );
      if (width !== pen.canvas.width || height !== pen.canvas.height)
        Object.assign(pen.canvas, { width, height });
      const { moment, situation } = latest.current;
      if (width * height > 0)
        renderer.draw(pen, [clientWidth, clientHeight], moment(nowMs), situation, nowMs);
    });
    return () => cancelAnimationFrame(request);
  }, []);

  const click = (place: Point, isSecondary: boolean) => {
    const [at, { controller }] = [camera.toCity(place), props.situation];
    const aimM = (agentRadiusPx(camera) + 8) / camera.scale;
    if (isSecondary) controller?.send(at);
    else controller?.point(at, aimM);
    const agent = renderer.moment?.agents.find((it) => distance(it.at, at) < aimM);
    if (agent) renderer.chosen = agent.id;
    if (agent || controller) camera.free = false;
  };
  return (
    <canvas
      ref={canvas}
      role="img"
      aria-label="The city"
      onContextMenu={(event) => event.preventDefault()}
      onWheel={(event) => {
        event.preventDefault();
        camera.zoom(Math.exp(-event.deltaY / (event.deltaMode === 0 ? 500 : 15)));
      }}
      onPointerDown={({ offsetX, offsetY, pointerId, isPrimary, currentTarget }) => {
        if (!isPrimary) return;
        currentTarget.setPointerCapture(pointerId);
        press.current = { from: [offsetX, offsetY], last: [offsetX, offsetY], dragged: false };
      }}
      onPointerMove={({ offsetX, offsetY, isPrimary }) => {
        const [held, place]: [typeof press.current, Point] = [press.current, [offsetX, offsetY]];
        if (!held || !isPrimary) return;
        held.dragged ||= distance(place, held.from) > DRAG_PX;
        if (held.dragged) camera.drag(moved(place, held.last, -1));
        held.last = place;
      }}
      onPointerUp={({ button }) => {
        if (press.current?.dragged === false) click(press.current.from, button === 2);
        press.current = null;
      }}
      onPointerCancel={() => {
        press.current = null;
      }}
    />
  );
}
