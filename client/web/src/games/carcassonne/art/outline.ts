// The lines of a tile, unturned, from nothing but the edges that its segments join.
import type { CitySpec, RoadSpec, TileSpec } from "../../../generated/carcassonne";
import { type Curve, EDGES, turn, turnCurve } from "./geometry";

// Each wall starts at the north-west corner and passes clockwise by 1, 2 or 3 edges that are not
// its city's. The last leaves its corners at under 45°, so two cities on one tile never overlap.
// biome-ignore format: a row for each curve
const WALLS: Record<number, Curve> = {
  1: [[0, 0], [28, 36], [72, 36], [100, 0]],
  2: [[0, 0], [25, 41], [59, 75], [100, 100]],
  3: [[0, 0], [41, 44], [41, 56], [0, 100]],
};

// Each road starts in the middle of the north edge, square to it, so that it meets its neighbour.
// biome-ignore format: a row for each curve
const ROADS = {
  straight: [[50, 0], [50, 30], [50, 70], [50, 100]],
  bend: [[50, 0], [50, 30], [70, 50], [100, 50]],
  toCentre: [[50, 0], [50, 20], [50, 30], [50, 50]],
  toGate: [[50, 0], [50, 9], [50, 18], [50, 27]],
} satisfies Record<string, Curve>;

/** A city's walls, clockwise. */
export function walls({ edges }: CitySpec): Curve[] {
  const sides = edges.map((edge) => EDGES.indexOf(edge)).sort();
  return sides.flatMap((side, i) => {
    const open = ((sides[(i + 1) % sides.length] ?? side) - side - 1) & 3;
    const wall = WALLS[open];
    return wall ? [turnCurve(wall, side + 1)] : [];
  });
}

/** The closed path round a city: its edges, and between them its walls. */
export function cityPath(city: CitySpec, rot: number): string {
  const curves = walls(city).map((wall) => turnCurve(wall, rot));
  const steps = city.edges
    .map((edge) => (EDGES.indexOf(edge) + rot) & 3)
    .sort()
    .map((side) => {
      const end = turn([100, 0], side);
      const wall = curves.find(([start]) => String(start) === String(end));
      return `${turn([0, 0], side)} L${end}${wall ? ` C${wall.slice(1).join(" ")}` : ""}`;
    });
  return `M${steps.join(" L")}Z`;
}

export function course(spec: TileSpec, { edges }: RoadSpec): Curve {
  const [from = 0, to] = edges.map((edge) => EDGES.indexOf(edge));
  if (to === undefined) return turnCurve(hasGate(spec) ? ROADS.toGate : ROADS.toCentre, from);
  if (((to - from) & 3) === 2) return turnCurve(ROADS.straight, from);
  return turnCurve(ROADS.bend, ((to - from) & 3) === 1 ? from : to);
}

/** Whether a lone road ends at a city's wall. */
export function hasGate(spec: TileSpec): boolean {
  return deadEnds(spec) === 1 && !spec.cloister;
}

/** Whether several roads end in the middle. */
export function hasCrossing(spec: TileSpec): boolean {
  return deadEnds(spec) > 1;
}

function deadEnds(spec: TileSpec): number {
  return spec.roads.filter((road) => road.edges.length === 1).length;
}
