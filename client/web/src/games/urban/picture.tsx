// The city's canvas. A click moves or attacks, a drag looks round, and the wheel or a pinch zooms.
import { useEffect, useMemo, useRef } from "preact/hooks";
import { distance, type Point } from "../../maths";
import { agentRadiusPx } from "./art/agents";
import type { Moment } from "./figures";
import { Gestures } from "./gestures";
import type { CityRenderer, Situation } from "./renderer";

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

  const { renderer } = props;
  const { camera } = renderer;
  const gestures = useMemo(() => new Gestures(camera), [camera]);
  useEffect(() => {
    const pen = canvas.current?.getContext("2d", { alpha: false });
    if (!pen) return;
    let request = requestAnimationFrame(function frame() {
      request = requestAnimationFrame(frame);
      const [{ clientWidth, clientHeight }, nowMs] = [pen.canvas, performance.now()];
      const [width = 0, height = 0] = [clientWidth, clientHeight].map((it) =>
        Math.round(it * Math.min(devicePixelRatio, renderer.isLight ? 1 : DENSEST)),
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
      onPointerDown={({ offsetX, offsetY, pointerId, currentTarget }) => {
        currentTarget.setPointerCapture(pointerId);
        gestures.press(pointerId, [offsetX, offsetY]);
      }}
      onPointerMove={({ offsetX, offsetY, pointerId }) =>
        gestures.move(pointerId, [offsetX, offsetY])
      }
      onPointerUp={({ button, pointerId }) => {
        const place = gestures.release(pointerId);
        if (place) click(place, button === 2);
      }}
      onPointerCancel={({ pointerId }) => gestures.release(pointerId)}
    />
  );
}
