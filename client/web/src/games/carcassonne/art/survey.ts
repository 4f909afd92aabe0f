// Finds room on a tile for its followers, houses and trees, by measuring between its lines.
import type { Follower, Goods, Point, Tile, TileSpec } from "../../../generated/carcassonne";
import { distance, sum } from "../../../maths";
import { specOf } from "../tiles";
import {
  along,
  CENTRE,
  type Curve,
  inside,
  SIZE,
  samples,
  turn,
  turnPoint,
  type Xy,
} from "./geometry";
import { landmarksOf, type Outline, outline, RADII } from "./outline";

const STEP = 2.5;
const PLOTS_A_SIDE = SIZE / STEP + 1;
const LINE_HALF_WIDTH = 3;
const RIVER_HALF_WIDTH = 8;
/** A position that lies in every field that reaches no edge. */
const ENCLOSED: Xy = [55, 60];

/** A position, and how far it is from the nearest line or edge of the tile. */
interface Plot {
  at: Xy;
  room: number;
}

interface TileLayout {
  spec: TileSpec;
  lines: Outline;
  /** Where a follower stands on each segment, with the edges or half-edges that name it. */
  spots: { points: Point[]; at: Xy }[];
  marks: { mark: "pennant" | Goods; at: Xy }[];
  houses: Xy[];
  trees: Xy[];
  tufts: Xy[];
}

const surveys = new Map<Tile, TileLayout>();

export function survey(tile: Tile): TileLayout {
  const found = surveys.get(tile) ?? measure(tile);
  surveys.set(tile, found);
  return found;
}

/** Where `follower` stands on `tile` as it lies. */
export function spot(tile: Tile, rot: number, { kind, at }: Follower): Xy {
  const { spots, lines } = survey(tile);
  if (kind === "cloister" || kind === "garden") return turn(lines.landmarks[kind] ?? CENTRE, rot);
  const point = at && turnPoint(at, -rot);
  const segment = spots.find(({ points }) => (point ? points.includes(point) : !points.length));
  return turn(segment?.at ?? CENTRE, rot);
}

function measure(tile: Tile): TileLayout {
  const [spec, lines] = [specOf(tile), outline(tile)];
  const clearance = clearances(lines);
  const found: TileLayout = { spec, lines, spots: [], marks: [], houses: [], trees: [], tufts: [] };
  const seed = sum([...tile].map((letter) => letter.charCodeAt(0)));

  for (const [index, road] of lines.roads.entries()) {
    const points = spec.roads[index]?.edges ?? [];
    const share = lines.bridge ? 0.17 : points.length === 1 ? 0.35 : 0.5;
    found.spots.push({ points, at: along(road, share) });
  }
  for (const city of spec.cities) {
    const plots = region(clearance, city.edges);
    const at = roomiest(plots);
    found.spots.push({ points: city.edges, at });
    const mark = city.pennant ? "pennant" : city.goods;
    const aside = plots.filter(
      (plot) =>
        distance(plot.at, at) >= 27 && lines.gates.every((it) => distance(plot.at, it) >= 21),
    );
    if (mark) found.marks.push({ mark, at: roomiest(aside) });
    const free = plots.filter((plot) => found.marks.every((it) => distance(plot.at, it.at) >= 17));
    found.houses.push(...scatter(free, seed, 7.5, 16));
  }
  const { garden } = lines.landmarks;
  for (const field of spec.fields) {
    const plots = region(clearance, field.half_edges);
    const taken = [...found.spots.map(({ at }) => at), ...(garden ? [garden] : [])];
    const clear = plots.filter((plot) => taken.every((at) => distance(plot.at, at) >= 20));
    found.spots.push({ points: field.half_edges, at: roomiest(clear) });
    const places = scatter(plots, seed, 8, 21);
    const trees = Math.floor(places.length / 3.5);
    found.trees.push(...places.slice(0, trees));
    found.tufts.push(...places.slice(trees));
  }
  return found;
}

function position(index: number): Xy {
  return [(index % PLOTS_A_SIDE) * STEP, Math.floor(index / PLOTS_A_SIDE) * STEP];
}

/** For each plot, its distance from the nearest wall, road, water or landmark. */
function clearances(lines: Outline): number[] {
  const dotted = (curves: Curve[], radius: number) =>
    curves.flatMap((curve) => samples(curve, sampleCount(curve))).map((at) => ({ at, radius }));
  const obstacles = [
    ...dotted([...lines.walls.flat(), ...lines.roads, ...lines.lanes], LINE_HALF_WIDTH),
    ...dotted(lines.river, RIVER_HALF_WIDTH),
    ...landmarksOf(lines).map(([name, at]) => ({ at, radius: RADII[name] })),
  ];
  return Array.from({ length: PLOTS_A_SIDE ** 2 }, (_, index) => {
    const plot = position(index);
    let least = Infinity;
    for (const { at, radius } of obstacles) least = Math.min(least, distance(plot, at) - radius);
    return least;
  });
}

/** Enough to leave no gap that a region could leak through. */
function sampleCount([a, b, c, d]: Curve): number {
  return distance(a, b) + distance(b, c) + distance(c, d) > 1.5 * SIZE ? 48 : 24;
}

/** The plots that can be reached from `points` without crossing a line. */
function region(clearance: number[], points: Point[]): Plot[] {
  const index = ([x, y]: Xy) => Math.round(y / STEP) * PLOTS_A_SIDE + Math.round(x / STEP);
  const reached = new Set((points.length > 0 ? points.map(inside) : [ENCLOSED]).map(index));
  const plots: Plot[] = [];
  for (const here of reached) {
    const [x, y] = position(here);
    const room = Math.min(clearance[here] ?? 0, x, y, SIZE - x, SIZE - y);
    if (room <= 0) continue;
    plots.push({ at: [x, y], room });
    for (const step of [1, -1, PLOTS_A_SIDE, -PLOTS_A_SIDE]) reached.add(here + step);
  }
  return plots;
}

function roomiest(plots: Plot[]): Xy {
  // Among equals the one nearest the centre wins, where it plainly belongs to this tile.
  const worth = (plot: Plot) => plot.room - distance(plot.at, CENTRE) / 25;
  return plots.reduce((best, plot) => (worth(plot) > worth(best) ? plot : best)).at;
}

/** As many places as fit, in an irregular pattern that is the same every time. */
function scatter(plots: Plot[], seed: number, room: number, spacing: number): Xy[] {
  const noise = ({ at: [x, y] }: Plot) => (Math.abs(Math.sin(x * 7.1 + y * 13.7 + seed)) * 1e4) % 1;
  const places: Xy[] = [];
  for (const { at } of plots.filter((it) => it.room >= room).sort((a, b) => noise(a) - noise(b))) {
    if (places.every((other) => distance(at, other) >= spacing)) places.push(at);
  }
  return places;
}
