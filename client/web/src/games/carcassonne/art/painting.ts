// A tile as a short list of paths. The ground turns with the tile, and what stands on it does not.
import type { Tile } from "../../../generated/carcassonne";
import { distance } from "../../../maths";
import {
  BANK,
  type Figure,
  filled,
  GATE,
  GOODS_MARKS,
  HOUSE,
  INK,
  INN_RED,
  LANDMARKS,
  type Layer,
  PENNANT,
  stroked,
  TALL_HOUSE,
  TOWER,
  TREE,
  TUFT,
  WATER,
  WAVE,
} from "./figures";
import { along, type Curve, samples, turn, turnCurve, type Xy } from "./geometry";
import { cityPath, landmarksOf, type Outline } from "./outline";
import { survey } from "./survey";

const VERGE = "#8f7a55";
const GRAVEL = "#f8efd6";
const RAMPART = "#cfc5b2";

const paintings = new Map<string, Layer[]>();

export function painting(tile: Tile, rot: number): Layer[] {
  const key = `${tile}${rot}`;
  const layers = paintings.get(key) ?? paint(tile, rot).filter((layer) => layer.d !== "");
  paintings.set(key, layers);
  return layers;
}

function paint(tile: Tile, rot: number): Layer[] {
  const { spec, lines, houses, trees, tufts, marks } = survey(tile);
  const stamp = (figure: Figure, places: Xy[]) =>
    figure.map((it) => ({ ...it, d: places.map((at) => `M${turn(at, rot)}${it.d}`).join("") }));

  const { gates } = lines;
  const ramparts = lines.walls.flat();
  const hasGate = (wall: Curve) =>
    samples(wall, 50).some((at) => gates.some((gate) => distance(at, gate) < 2));
  const towers = ramparts.filter((wall) => !hasGate(wall)).map((wall) => along(wall, 0.5));
  const homes = houses.filter((at) => [...gates, ...towers].every((it) => distance(at, it) > 14));
  const [wide, tall] = [0, 1].map((parity) => homes.filter((_, i) => i % 2 === parity));
  const cities = spec.cities.map((city, i) => cityPath(city, lines.walls[i] ?? [], rot));
  const waves = lines.river.flatMap((reach) => [along(reach, 0.22), along(reach, 0.72)]);
  const innRoad = lines.roads[spec.roads.findIndex(({ inn }) => inn)];
  return [
    filled("M0 0h100v100h-100z", "#a3c46c"),
    ...stamp(TUFT, tufts),
    ...water(lines, rot),
    ...stamp(WAVE, waves),
    ...roads(lines, innRoad, rot),
    ...bridge(lines, rot),
    ...stamp(TREE, trees),
    filled(cities.join(""), "#e0b679"),
    stroked(trace(ramparts, rot), INK, 5.4),
    stroked(trace(ramparts, rot), RAMPART, 4),
    { ...stroked(trace(ramparts, rot), "#9a8d78", 1.8), "stroke-dasharray": "2.5 2.5" },
    ...stamp(HOUSE, wide ?? []),
    ...stamp(TALL_HOUSE, tall ?? []),
    ...stamp(TOWER, towers),
    ...stamp(GATE, gates),
    ...marks.flatMap(({ mark, at }) =>
      stamp(mark === "pennant" ? PENNANT : GOODS_MARKS[mark], [at]),
    ),
    ...landmarksOf(lines).flatMap(([name, at]) => stamp(LANDMARKS[name], [at])),
    stroked("M0 0h100v100h-100z", "#3c321e40", 1),
  ];
}

function trace(curves: Curve[], rot: number): string {
  return curves
    .map((curve) => turnCurve(curve, rot))
    .map(([start, ...rest]) => `M${start}C${rest.join(" ")}`)
    .join("");
}

function water({ river, landmarks: { spring, lake } }: Outline, rot: number): Layer[] {
  const pool = spring
    ? `M${turn(spring, rot)}m-13 1a13 11 0 1 0 26 0a13 11 0 1 0-26 0z`
    : lake
      ? `M${turn(lake, rot)}m-24 0c0-13 8-22 19-22c7 0 9-2 15 1c10 5 15 13 14 23c-1 13-12 22-23 21c-7-1-10 0-15-4c-7-5-10-11-10-19z`
      : "";
  const flow = trace(river, rot);
  return [
    stroked(flow, BANK, 16),
    stroked(pool, BANK, 3),
    stroked(flow, WATER, 13),
    filled(pool, WATER),
  ];
}

/** A drive joins an inn to its road, and that road alone has a red line. */
function roads(lines: Outline, innRoad: Curve | undefined, rot: number): Layer[] {
  const { inn } = lines.landmarks;
  const nearest =
    inn && innRoad && samples(innRoad, 50).sort((a, b) => distance(a, inn) - distance(b, inn))[0];
  const drive = inn && nearest ? `M${turn(nearest, rot)}L${turn(inn, rot)}` : "";
  const all = trace([...lines.roads, ...lines.lanes], rot);
  return [
    stroked(all, VERGE, 9.5),
    stroked(drive, VERGE, 13.5),
    stroked(all, GRAVEL, 7),
    stroked(drive, GRAVEL, 11),
    { ...stroked(trace(innRoad ? [innRoad] : [], rot), INN_RED, 2.2), "stroke-dasharray": "5 3" },
  ];
}

function bridge({ bridge }: Outline, rot: number): Layer[] {
  if (!bridge) return [];
  const span = `M${turn(bridge[0], rot)}L${turn(bridge[1], rot)}`;
  return [
    stroked(span, "#0000002e", 22),
    stroked(span, INK, 16),
    stroked(span, RAMPART, 14),
    stroked(span, INK, 8.6),
    stroked(span, GRAVEL, 7),
  ];
}
