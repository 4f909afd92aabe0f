// The regions of the city, and the way that one region's updates take.
import type { RegionInfo, Seat } from "../../../generated/protocol";
import { clamp, moved, type Point } from "../../../maths";
import { caption, disc, outline, type Pen, paint, polyline } from "../../../widgets/canvas";
import type { Camera } from "../camera";
import type { Agent } from "../figures";

const WORKER_COLOURS = ["#1f6fd0", "#e07b18", "#1f9d55", "#8e4fc7", "#0f9aa0", "#d0408f"];
const [INK, GOLD] = ["#2b2723", "#ffd21f"];
/** A region that is drawn narrower than this has no room for its label. */
const LABEL_PX = 64;

export interface Chart {
  regions: RegionInfo[];
  /** The one whose relays are drawn. */
  chosen: RegionInfo | undefined;
}

export function workerColour(worker: number): string {
  return String(WORKER_COLOURS[worker % WORKER_COLOURS.length]);
}

/** Each region in its worker's colour, with its number and its load. */
export function drawRegions(pen: Pen, camera: Camera, [wide, tall]: Point, chart: Chart): void {
  const corner = ([x, y]: Point): Point => {
    const [left, top] = camera.toScreen([clamp(x, 0, wide), clamp(y, 0, tall)]);
    return [clamp(left, -9, camera.size[0] + 9), clamp(top, -9, camera.size[1] + 9)];
  };
  for (const region of chart.regions) {
    const [[left, bottom], [right, top]] = [corner(region.area.min), corner(region.area.max)];
    pen.beginPath();
    pen.rect(left, top, right - left, bottom - top);
    paint(pen, workerColour(region.worker) + (region === chart.chosen ? "66" : "2e"));
    outline(pen, INK, 2);
    if (Math.min(right - left, bottom - top) > LABEL_PX) {
      const label: Point = [(left + right) / 2, (top + bottom) / 2];
      caption(pen, `Region ${region.id}`, label, "700 13px");
      caption(pen, `load ${region.load}`, moved(label, [0, 15]), "500 12px");
    }
  }
}

/** From the super-node to the head of each clique, and from there to its members. */
export function drawRelays(pen: Pen, camera: Camera, agents: Agent[], region: RegionInfo): void {
  const places = new Map(agents.map(({ seat, at }) => [seat, camera.toScreen(at)]));
  const link = (ends: (Seat | null)[], colour: string, width: number) => {
    const known = ends.map((seat) => (seat === null ? undefined : places.get(seat)));
    const points = known.filter((place) => place !== undefined);
    polyline(pen, points);
    outline(pen, colour, width);
  };
  const badge = (seat: Seat | null, radius: number, fill: string) => {
    const place = seat === null ? undefined : places.get(seat);
    if (!place) return;
    disc(pen, place, radius, fill);
    outline(pen, INK, 2);
  };
  for (const { head, members } of region.cliques) {
    for (const member of members) link([head, member], `${INK}cc`, 1.3);
    link([region.super_node, head], INK, 5);
    link([region.super_node, head], GOLD, 3);
  }
  for (const { head } of region.cliques) badge(head, 7, "#fff");
  badge(region.super_node, 10, GOLD);
}
