// The canvas on which the race is drawn in three dimensions.
import { useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import type { Occupant } from "../../generated/protocol";
import { NameTags } from "./hud/name-tags";
import { NoWebGl, type Shot, World } from "./scene/world";
import { graphics } from "./settings";
import type { Track } from "./track";

interface Props {
  track: Track;
  seats: Occupant[];
  /** Asked for each frame. */
  shoot(nowMs: number): Shot;
  /** Called once the first frame is out, or it is clear that none will be. */
  loaded(): void;
}

export function Picture(props: Props) {
  const latest = useRef(props);
  latest.current = props;
  const canvas = useRef<HTMLCanvasElement>(null);
  const layer = useRef<HTMLDivElement>(null);
  const blind = useSignal(false);
  useEffect(() => {
    const { track, seats } = latest.current;
    if (!canvas.current || !layer.current) return;
    const world = build(canvas.current, track, seats.length);
    const tags = new NameTags(layer.current, seats);
    blind.value = world === null;
    let [frames, drawnMs] = [0, performance.now()];
    let request = requestAnimationFrame(function frame() {
      request = requestAnimationFrame(frame);
      const nowMs = performance.now();
      const shot = latest.current.shoot(nowMs);
      world?.draw(shot, nowMs - drawnMs, graphics.peek());
      if (world) tags.place(world, shot);
      drawnMs = nowMs;
      if (++frames === 2) latest.current.loaded();
    });
    return () => {
      cancelAnimationFrame(request);
      world?.dispose();
    };
  }, []);
  return (
    <>
      <canvas ref={canvas} role="img" aria-label="The race" />
      <div class="name-tags" ref={layer} aria-hidden="true" />
      {blind.value && (
        <p class="curtain" role="alert">
          <b>This browser cannot draw the race</b>
          It needs WebGL 2. Turn hardware acceleration on in the browser's settings, or try another
          browser. The map and the times work without it.
        </p>
      )}
    </>
  );
}

function build(canvas: HTMLCanvasElement, track: Track, seats: number): World | null {
  try {
    return new World(canvas, track, seats);
  } catch (error) {
    if (error instanceof NoWebGl) return null;
    throw error;
  }
}
