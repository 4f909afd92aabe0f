import { useEffect, useRef } from "preact/hooks";
import { distance, moved, type Point } from "../../maths";
import { agentRadiusPx } from "./art/agents";
import type { Moment } from "./cast";
import type { Painter, Situation } from "./painter";

/** A pointer that has moved further than this is dragging the map. */
const DRAG_PX = 8;
/** Sharper than this costs more than it shows. */
const DENSEST = 2;

interface Props {
  painter: Painter;
  situation: Situation;
  /** Asked for each frame. */
  moment(nowMs: number): Moment | null;
}

/** The city from above. A click moves or attacks, a drag looks round, and the wheel zooms. */
export function Picture(props: Props) {
  const latest = useRef(props);
  latest.current = props;
  const canvas = useRef<HTMLCanvasElement>(null);
  const press = useRef<{ from: Point; last: Point; dragged: boolean } | null>(null);
  const { painter } = props;
  const { camera } = painter;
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
        painter.draw(pen, [clientWidth, clientHeight], moment(nowMs), situation, nowMs);
    });
    return () => cancelAnimationFrame(request);
  }, []);

  const click = (place: Point, isSecondary: boolean) => {
    const [at, { commander }] = [camera.toCity(place), props.situation];
    const aimM = (agentRadiusPx(camera) + 8) / camera.scale;
    if (isSecondary) commander?.send(at);
    else commander?.point(at, aimM);
    const agent = painter.moment?.agents.find((it) => distance(it.at, at) < aimM);
    if (agent) painter.chosen = agent.id;
    if (agent || commander) camera.free = false;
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
