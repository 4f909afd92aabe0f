// The canvas on which the race is drawn, by the 3D view or the light view.
import { useEffect, useRef } from "preact/hooks";
import type { Occupant } from "../../generated/protocol";
import { fallBack, isLight } from "./graphics";
import { NameTags } from "./hud/name-tags";
import { LightView } from "./light/light-view";
import type { Renderer, Shot } from "./renderer";
import type { Track } from "./track";

interface Props {
  track: Track;
  seats: Occupant[];
  /** Asked for each frame. */
  shoot(nowMs: number): Shot;
  /** Called once the first frame is out. */
  loaded(): void;
}

export function Picture(props: Props) {
  // A canvas keeps its first kind of context, so each view has its own.
  return <Canvas key={isLight.value} light={isLight.value} {...props} />;
}

function Canvas(props: Props & { light: boolean }) {
  const latest = useRef(props);
  latest.current = props;
  const canvas = useRef<HTMLCanvasElement>(null);
  const layer = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const { track, seats, light } = latest.current;
    const element = canvas.current;
    if (!element || !layer.current) return;
    const tags = new NameTags(layer.current, seats);
    if (light) return animate(new LightView(element, track, seats.length), tags, latest);
    let [wanted, stop] = [true, () => {}];
    import("./scene/world")
      .then(({ World }) => {
        if (wanted) stop = animate(new World(element, track, seats.length), tags, latest);
      })
      .catch((error) => {
        console.warn(error);
        if (wanted) fallBack("failed");
      });
    return () => {
      wanted = false;
      stop();
    };
  }, []);
  return (
    <>
      <canvas ref={canvas} role="img" aria-label={props.light ? "The race" : "The race in 3D"} />
      <div class="name-tags" ref={layer} aria-hidden="true" />
    </>
  );
}

/** Draws every frame until the result is called. */
function animate(renderer: Renderer, tags: NameTags, props: { current: Props }): () => void {
  let [frames, drawnMs] = [0, performance.now()];
  let request = requestAnimationFrame(function frame() {
    request = requestAnimationFrame(frame);
    const nowMs = performance.now();
    const shot = props.current.shoot(nowMs);
    renderer.draw(shot, nowMs - drawnMs);
    tags.place(renderer, shot);
    drawnMs = nowMs;
    if (++frames === 2) props.current.loaded();
  });
  return () => {
    cancelAnimationFrame(request);
    renderer.dispose?.();
  };
}
