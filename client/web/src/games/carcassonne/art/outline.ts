// The lines and buildings of a tile, unturned. Most follow from the edges that its segments join.
import type { CitySpec, Point, RoadSpec, Tile, TileSpec } from "../../../generated/carcassonne";
import { distance, moved } from "../../../maths";
import { specOf } from "../tiles";
import { ADJUSTMENTS, type Adjustment } from "./adjustments";
import { along, CENTRE, type Curve, EDGES, samples, turn, turnCurve, type Xy } from "./geometry";

// Each wall starts at the north-west corner and passes clockwise by 1, 2 or 3 edges that are not
// its city's. The last leaves its corners at under 45°, so two cities on one tile never overlap.
// biome-ignore format: a row for each curve
const WALLS: Record<number, Curve> = {
  1: [[0, 0], [28, 36], [72, 36], [100, 0]],
  2: [[0, 0], [25, 41], [59, 75], [100, 100]],
  3: [[0, 0], [41, 44], [41, 56], [0, 100]],
};

// Each course starts in the middle of the north edge, square to it, so that it meets its neighbour.
// biome-ignore format: a row for each curve
const COURSES = {
  straight: [[50, 0], [50, 30], [50, 70], [50, 100]],
  bend: [[50, 0], [50, 30], [70, 50], [100, 50]],
  toCentre: [[50, 0], [50, 20], [50, 30], [50, 50]],
} satisfies Record<string, Curve>;

/** How far each landmark reaches from its position. */
export const RADII = {
  cloister: 27,
  cathedral: 25,
  lake: 25,
  spring: 16,
  crossing: 13,
  garden: 13,
  inn: 13,
  farmhouse: 9,
};

export type Landmark = keyof typeof RADII;

export interface Outline {
  /** For each city, clockwise. */
  walls: Curve[][];
  /** For each road. */
  roads: Curve[];
  lanes: Curve[];
  river: Curve[];
  bridge: readonly [Xy, Xy] | undefined;
  /** Where roads end at a wall. */
  gates: Xy[];
  landmarks: Partial<Record<Landmark, Xy>>;
}

export function outline(tile: Tile): Outline {
  const [spec, given] = [specOf(tile), ADJUSTMENTS[tile] ?? {}];
  const walls = spec.cities.map((city) => under(given.walls, city.edges) ?? plainWalls(city));
  const roads = spec.roads.map(
    (road) => under(given.roads, road.edges) ?? plainRoad(spec, road, walls[0] ?? [], given),
  );
  const ends = roads.filter((_, i) => spec.roads[i]?.edges.length === 1).map((road) => road[3]);
  const meeting = ends.filter((end) => distance(end, CENTRE) === 0).length > 1;
  const rampart = walls.flat().flatMap((wall) => samples(wall, 50));
  const { lanes = [], garden, inn, farmhouse, spring, lake } = given;
  const stops = [...ends, ...lanes.map((lane) => lane[3])];
  return {
    walls,
    roads,
    lanes,
    river: given.river ?? (spec.river ? [course(spec.river)] : []),
    bridge: given.bridge,
    gates: stops.filter((end) => rampart.some((at) => distance(at, end) < 2)),
    landmarks: {
      ...{ garden, inn, farmhouse, spring, lake },
      cloister: spec.cloister ? (given.cloister ?? CENTRE) : undefined,
      crossing: meeting && !spec.cloister ? CENTRE : undefined,
      cathedral: spec.cities.some(({ cathedral }) => cathedral) ? CENTRE : undefined,
    },
  };
}

export function landmarksOf({ landmarks }: Outline): [Landmark, Xy][] {
  return Object.entries(landmarks).filter((it): it is [Landmark, Xy] => it[1] !== undefined);
}

/** The closed path round a city: its edges, and between them its walls. */
export function cityPath({ edges }: CitySpec, walls: Curve[], rot: number): string {
  const curves = walls.map((wall) => turnCurve(wall, rot));
  const sides = edges.map((edge) => (EDGES.indexOf(edge) + rot) & 3).sort();
  const wallsFrom = (corner: Xy): string => {
    const wall = curves.find(([start]) => distance(start, corner) === 0);
    return wall ? ` C${wall.slice(1).join(" ")}${wallsFrom(wall[3])}` : "";
  };
  const steps = sides.map((side) => {
    const end = turn([100, 0], side);
    return `${turn([0, 0], side)} L${end}${wallsFrom(end)}`;
  });
  return `M${steps.join(" L")}Z`;
}

function under<T>(byEdge: Partial<Record<Point, T>> | undefined, edges: Point[]): T | undefined {
  return edges.map((edge) => byEdge?.[edge]).find((it) => it !== undefined);
}

function plainWalls({ edges }: CitySpec): Curve[] {
  const sides = edges.map((edge) => EDGES.indexOf(edge)).sort();
  return sides.flatMap((side, i) => {
    const open = ((sides[(i + 1) % sides.length] ?? side) - side - 1) & 3;
    const wall = WALLS[open];
    return wall ? [turnCurve(wall, side + 1)] : [];
  });
}

/** A road that ends on the tile leads to the first city, unless it meets a cloister or others. */
function plainRoad(spec: TileSpec, { edges }: RoadSpec, walls: Curve[], given: Adjustment): Curve {
  const plain = course(edges);
  const deadEnds = spec.roads.filter((road) => road.edges.length === 1).length;
  const isWalledOff = spec.cities.some((city) => city.edges.length > 1);
  const gated = edges.length === 1 && (deadEnds === 1 || isWalledOff || given.farmhouse);
  const away = (wall: Curve) => distance(along(wall, 0.5), plain[0]);
  const wall = walls.toSorted((a, b) => away(a) - away(b))[0];
  return gated && wall ? toGate(plain[0], wall, under(given.gates, edges) ?? 0.5) : plain;
}

function course(edges: Point[]): Curve {
  const [from = 0, to] = edges.map((edge) => EDGES.indexOf(edge));
  if (to === undefined) return turnCurve(COURSES.toCentre, from);
  if (((to - from) & 3) === 2) return turnCurve(COURSES.straight, from);
  return turnCurve(COURSES.bend, ((to - from) & 3) === 1 ? from : to);
}

/** From the middle of an edge to `wall` at `t`, square to both. */
function toGate(start: Xy, wall: Curve, t: number): Curve {
  const [before, gate, after] = [along(wall, t - 0.01), along(wall, t), along(wall, t + 0.01)];
  const outwards: Xy = [after[1] - before[1], before[0] - after[0]];
  const inwards: Xy = [CENTRE[0] - start[0], CENTRE[1] - start[1]];
  const reach = distance(start, gate) / 3;
  return [
    start,
    moved(start, inwards, reach / distance(start, CENTRE)),
    moved(gate, outwards, reach / distance(before, after)),
    gate,
  ];
}
