// Draws fog over what a side cannot see.
import { distance, moved, type Point, TAU } from "../../../maths";
import { createCanvas, type Pen, polyline } from "../../../widgets/canvas";
import type { Camera } from "../camera";
import type { City } from "../city";
import type { Agent } from "../figures";

const RAYS = 240;
/** Sight is drawn this far into a wall, so that the house fronts are lit. */
const INTO_M = 2.5;
/** An eye looks again when it has moved this far. */
const MOVED_M = 0.3;
/** The fog is drawn this much smaller and stretched, which softens its edges. */
const COARSE = 4;
const FOG = "#141a2ca8";
const WAYS = Array.from(
  { length: RAYS },
  (_, ray): Point => [Math.cos((ray / RAYS) * TAU), Math.sin((ray / RAYS) * TAU)],
);

interface Eye {
  at: Point;
  /** How far it sees along each ray. */
  reachM: number[];
}

export class Fog {
  private eyes = new Map<number, Eye>();
  private readonly pen = createCanvas(1);

  constructor(
    private readonly city: City,
    private readonly sightM: number,
  ) {}

  look(agents: Agent[]): void {
    const { city, sightM } = this;
    const eye = ({ id, at }: Agent): [number, Eye] => {
      const last = this.eyes.get(id);
      if (last && distance(last.at, at) < MOVED_M) return [id, last];
      const reachM = WAYS.map(
        (way) => Math.min(city.sight(at, moved(at, way, sightM)), 1) * sightM,
      );
      return [id, { at, reachM }];
    };
    this.eyes = new Map(agents.map(eye));
  }

  sees(point: Point): boolean {
    for (const { at, reachM } of this.eyes.values()) {
      const ray =
        Math.round((Math.atan2(point[1] - at[1], point[0] - at[0]) / TAU + 1) * RAYS) % RAYS;
      if (distance(at, point) <= (reachM[ray] ?? 0)) return true;
    }
    return false;
  }

  draw(onto: Pen, camera: Camera): void {
    const [pen, [wide = 1, high = 1]] = [this.pen, camera.size.map((it) => Math.ceil(it / COARSE))];
    // Setting the size also wipes it.
    [pen.canvas.width, pen.canvas.height] = [wide, high];
    pen.fillStyle = FOG;
    pen.fillRect(0, 0, wide, high);
    pen.scale(1 / COARSE, 1 / COARSE);
    pen.globalCompositeOperation = "destination-out";
    for (const { at, reachM } of this.eyes.values()) {
      const [middle, radius] = [camera.toScreen(at), this.sightM * camera.scale];
      const light = pen.createRadialGradient(...middle, 0.88 * radius, ...middle, 1.03 * radius);
      light.addColorStop(0, "#000");
      light.addColorStop(1, "#0000");
      pen.fillStyle = light;
      const rim = WAYS.map((way, ray) =>
        camera.toScreen(moved(at, way, (reachM[ray] ?? 0) + INTO_M)),
      );
      polyline(pen, rim);
      pen.fill();
    }
    onto.drawImage(pen.canvas, 0, 0, wide * COARSE, high * COARSE);
  }
}
