// Finds room on a tile for its followers, houses and trees, by measuring between its lines.
import {
  type Follower,
  type Point,
  TILES,
  type Tile,
  type TileSpec,
} from "../../../generated/carcassonne";
import { distance } from "../../../maths";
import { along, CENTRE, inside, SIZE, turn, turnPoint, type Xy } from "./geometry";
import { course, hasCrossing, walls } from "./outline";

const STEP = 2.5;
const PLOTS_A_SIDE = SIZE / STEP + 1;
const LINE_HALF_WIDTH = 3;
const SAMPLES = 24;

/** A position, and how far it is from the nearest line or edge of the tile. */
interface Plot {
  at: Xy;
  room: number;
}

interface TileLayout {
  spec: TileSpec;
  /** Where a follower stands on each segment, with the edges or half-edges that name it. */
  spots: { points: Point[]; at: Xy }[];
  pennants: Xy[];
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
export function spot(tile: Tile, rot: number, follower: Follower): Xy {
  const point = follower.at && turnPoint(follower.at, -rot);
  const segment = survey(tile).spots.find(({ points }) => point && points.includes(point));
  return turn(segment?.at ?? CENTRE, rot);
}

function measure(tile: Tile): TileLayout {
  const spec = TILES.find(({ id }) => id === tile);
  if (!spec) throw new Error(`There is no tile ${tile}.`);
  const clearance = clearances(spec);
  const found: TileLayout = { spec, spots: [], pennants: [], houses: [], trees: [], tufts: [] };
  const seed = tile.charCodeAt(0);

  for (const road of spec.roads) {
    const at = along(course(spec, road), road.edges.length === 1 ? 0.35 : 0.5);
    found.spots.push({ points: road.edges, at });
  }
  for (const city of spec.cities) {
    const plots = region(clearance, city.edges);
    const at = roomiest(plots);
    found.spots.push({ points: city.edges, at });
    const aside = plots.filter((plot) => distance(plot.at, at) >= 27);
    const pennants = city.pennant ? [roomiest(aside)] : [];
    const free = plots.filter((plot) => pennants.every((it) => distance(plot.at, it) >= 17));
    found.pennants.push(...pennants);
    found.houses.push(...scatter(free, seed, 7.5, 16));
  }
  for (const field of spec.fields) {
    const plots = region(clearance, field.half_edges);
    const clear = plots.filter((plot) =>
      found.spots.every(({ at }) => distance(plot.at, at) >= 20),
    );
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

/** For each plot, its distance from the nearest wall, road or building. */
function clearances(spec: TileSpec): number[] {
  const lines = [...spec.cities.flatMap(walls), ...spec.roads.map((road) => course(spec, road))];
  const samples = lines.flatMap((line) =>
    Array.from({ length: SAMPLES + 1 }, (_, i) => along(line, i / SAMPLES)),
  );
  const building = spec.cloister ? 27 : hasCrossing(spec) ? 13 : -Infinity;
  return Array.from({ length: PLOTS_A_SIDE ** 2 }, (_, index) => {
    const at = position(index);
    let least = distance(at, CENTRE) - building;
    for (const sample of samples) least = Math.min(least, distance(at, sample) - LINE_HALF_WIDTH);
    return least;
  });
}

/** The plots that can be reached from `points` without crossing a line. */
function region(clearance: number[], points: Point[]): Plot[] {
  const index = ([x, y]: Xy) => Math.round(y / STEP) * PLOTS_A_SIDE + Math.round(x / STEP);
  const reached = new Set(points.map((point) => index(inside(point))));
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
