import { expect, test } from "vitest";
import { type Curve, inside, samples, type Xy } from "../../src/games/carcassonne/art/geometry";
import { landmarksOf, outline, RADII } from "../../src/games/carcassonne/art/outline";
import { painting } from "../../src/games/carcassonne/art/painting";
import { spot, survey } from "../../src/games/carcassonne/art/survey";
import { TILES, type Tile } from "../../src/generated/carcassonne";
import { distance } from "../../src/maths";

const SIDE = 101;
const BLOCKED = -1;

/** Numbers the areas between a tile's lines and landmarks, at their drawn widths. */
function areas(tile: Tile): (at: Xy) => number {
  const lines = outline(tile);
  const grid = new Int32Array(SIDE * SIDE);
  const block = ([cx, cy]: Xy, radius: number) => {
    for (let y = Math.max(Math.ceil(cy - radius), 0); y <= Math.min(cy + radius, 100); y++) {
      for (let x = Math.max(Math.ceil(cx - radius), 0); x <= Math.min(cx + radius, 100); x++) {
        if (distance([x, y], [cx, cy]) <= radius) grid[y * SIDE + x] = BLOCKED;
      }
    }
  };
  const stroke = (curves: Curve[], width: number) => {
    for (const at of curves.flatMap((curve) => samples(curve, 150))) block(at, width / 2);
  };
  stroke(lines.walls.flat(), 5.4);
  stroke([...lines.roads, ...lines.lanes], 9.5);
  stroke(lines.river, 16);
  for (const [name, at] of landmarksOf(lines)) block(at, RADII[name]);

  for (let start = 0; start < grid.length; start++) {
    const open = [start];
    for (let here = open.pop(); here !== undefined; here = open.pop()) {
      if (grid[here] !== 0) continue;
      grid[here] = start + 1;
      open.push(here - SIDE, here + SIDE);
      if (here % SIDE > 0) open.push(here - 1);
      if (here % SIDE < SIDE - 1) open.push(here + 1);
    }
  }
  return ([x, y]) => grid[Math.round(y) * SIDE + Math.round(x)] ?? BLOCKED;
}

/** Positions just outside a city's walls. */
function outside(walls: Curve[]): Xy[] {
  return walls.flatMap((wall) =>
    samples(wall, 40).flatMap(([x, y], i, all): Xy[] => {
      const next = all[i + 1];
      if (!next) return [];
      const scale = 4.5 / distance([x, y], next);
      const at: Xy = [x + (next[1] - y) * scale, y - (next[0] - x) * scale];
      return at.every((it) => it >= 0 && it <= 100) ? [at] : [];
    }),
  );
}

test.each(TILES)("the picture of $id divides and joins what the rules do", (spec) => {
  const areaAt = areas(spec.id);
  const segments = [
    ...spec.cities.map(({ edges }) => ({ kind: "city" as const, points: edges })),
    ...spec.fields.map(({ half_edges }) => ({ kind: "field" as const, points: half_edges })),
  ];
  const found = segments.map(({ kind, points }) => {
    const area = areaAt(spot(spec.id, 0, { kind, at: points[0] ?? null }));
    expect(area, `the spot of ${points}`).not.toBe(BLOCKED);
    for (const point of points) expect(areaAt(inside(point)), point).toBe(area);
    return area;
  });
  expect(new Set(found).size).toBe(segments.length);

  const beside = outline(spec.id).walls.map((walls) => outside(walls).map(areaAt));
  for (const [index, field] of spec.fields.entries()) {
    const area = found[spec.cities.length + index];
    const touched = beside.flatMap((all, city) =>
      all.filter((it) => it === area).length >= 5 ? city : [],
    );
    expect(touched, `the cities of ${field.half_edges}`).toEqual(field.cities);
  }

  const marked = spec.cities.flatMap(({ pennant, goods }, city) =>
    pennant || goods ? { mark: goods ?? "pennant", area: found[city] } : [],
  );
  expect(survey(spec.id).marks.map(({ mark, at }) => ({ mark, area: areaAt(at) }))).toEqual(marked);
});

test.each(TILES)("$id has the landmarks of its type, and bridges where lines cross", (spec) => {
  const { landmarks, roads, river, bridge, gates } = outline(spec.id);
  expect([!!landmarks.garden, !!landmarks.cloister, !!landmarks.cathedral]).toEqual([
    !!spec.garden,
    spec.cloister,
    spec.cities.some(({ cathedral }) => cathedral),
  ]);
  const gap = (curve: Curve, at: Xy) =>
    Math.min(...samples(curve, 60).map((it) => distance(it, at)));
  const { inn } = landmarks;
  expect(roads.map((road) => !!inn && gap(road, inn) < 25)).toEqual(
    spec.roads.map((road) => !!road.inn),
  );

  const stops = [...gates, ...landmarksOf(outline(spec.id)).map(([, at]) => at)];
  for (const [index, road] of roads.entries()) {
    if (spec.roads[index].edges.length === 1)
      expect(stops.some((at) => distance(at, road[3]) < 4)).toBe(true);
  }
  const crossings = roads.flatMap((road, index) =>
    samples(road, 60).filter(
      (at) =>
        stops.every((stop) => distance(stop, at) > 8) &&
        [...roads.slice(index + 1), ...river].some((other) => gap(other, at) < 2),
    ),
  );
  expect(crossings.length > 0).toBe(bridge !== undefined);
  for (const at of crossings)
    expect(distance(at, bridge[0]) + distance(at, bridge[1])).toBeLessThan(distance(...bridge) + 2);
});

test("every path of every tile is made of numbers", () => {
  for (const { id } of TILES) {
    for (const { d } of painting(id, 1)) expect(d, id).not.toMatch(/NaN|undefined|Infinity/);
  }
});
