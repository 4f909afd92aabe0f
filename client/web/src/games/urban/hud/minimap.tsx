// A map of the whole city. A click there sends the player, or a spectator's camera.
import { useEffect, useRef } from "preact/hooks";
import type { Point } from "../../../maths";
import { disc, outline, paint } from "../../../widgets/canvas";
import { useNow } from "../../../widgets/ticker";
import { body } from "../art/agents";
import type { Agent } from "../figures";
import { landmarks } from "../objectives";
import type { CityRenderer, Situation } from "../renderer";

/** The canvas's longer side, which is shown at about half that. */
const SIDE_PX = 360;

export function Minimap({ renderer, situation }: { renderer: CityRenderer; situation: Situation }) {
  const { city, camera, moment, tiles } = renderer;
  const [canvas, base] = [useRef<HTMLCanvasElement>(null), useRef<ImageBitmap>(null)];
  const scale = SIDE_PX / Math.max(...city.extentM);
  const [width, height] = [Math.ceil(city.extentM[0] * scale), Math.ceil(city.extentM[1] * scale)];
  useNow();
  useEffect(() => {
    const size = { resizeWidth: width, resizeHeight: height, resizeQuality: "high" } as const;
    createImageBitmap(tiles.overview, size).then((bitmap) => {
      base.current = bitmap;
    });
  }, []);
  useEffect(() => {
    const pen = canvas.current?.getContext("2d");
    if (!pen || !base.current) return;
    const place = ([x, y]: Point): Point => [x * scale, height - y * scale];
    const mark = (agent: Agent, radius: number, rim: string) => {
      body(pen, agent, radius, place(agent.at));
      paint(pen, agent.colour);
      outline(pen, rim, 2);
    };
    pen.drawImage(base.current, 0, 0);
    pen.fillStyle = "#fffdf955";
    pen.fillRect(0, 0, width, height);
    for (const { at, colour, done, pointed } of landmarks(city, situation.view, camera.centre)) {
      if (done) continue;
      disc(pen, place(at), pointed ? 9 : 3, "#fff");
      outline(pen, colour, 2);
    }
    for (const agent of moment?.agents ?? []) if (agent.health > 0) mark(agent, 6, "#fff");
    if (moment?.leader) mark(moment.leader, 8, "#ffd21f");
    const [west, south, east, north] = camera.box;
    pen.beginPath();
    pen.rect(...place([west, north]), (east - west) * scale, (north - south) * scale);
    outline(pen, "#2b2723", 2);
  });
  return (
    <canvas
      class="city-map"
      ref={canvas}
      width={width}
      height={height}
      style={{ width: `${(12 * width) / SIDE_PX}em` }}
      role="img"
      aria-label="The whole city"
      onClick={({ offsetX, offsetY, currentTarget: { clientWidth } }) => {
        const perPx = city.extentM[0] / clientWidth;
        const at: Point = [offsetX * perPx, city.extentM[1] - offsetY * perPx];
        if (situation.controller) situation.controller.point(at, 0);
        else camera.lookAt(at);
      }}
    />
  );
}
