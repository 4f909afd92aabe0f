import { expect, test } from "vitest";
import { along, inside, turnPoint } from "../../src/games/carcassonne/art/geometry";
import { outline } from "../../src/games/carcassonne/art/outline";
import { spot } from "../../src/games/carcassonne/art/survey";
import { overview, reveal, zoom } from "../../src/games/carcassonne/camera";
import { type Kind, type Point, TILES } from "../../src/generated/carcassonne";
import { distance } from "../../src/maths";

test.each(TILES)("tile $id has a spot of its own for each segment", ({ id, ...spec }) => {
  const segments: [Kind, (Point | null)[]][] = [
    ...spec.cities.map(({ edges }): [Kind, Point[]] => ["city", edges]),
    ...spec.roads.map(({ edges }): [Kind, Point[]] => ["road", edges]),
    ...spec.fields.map(({ half_edges }): [Kind, (Point | null)[]] => [
      "field",
      half_edges.length > 0 ? half_edges : [null],
    ]),
  ];
  if (spec.cloister) segments.push(["cloister", [null]]);
  if (spec.garden) segments.push(["garden", [null]]);
  for (const rot of [0, 1, 2, 3]) {
    const spots = segments.map(([kind, points]) =>
      points.map((point) => spot(id, rot, { kind, at: point && turnPoint(point, rot) })),
    );
    // Every name of a segment leads to one spot, and no spot hides another.
    for (const names of spots) expect(new Set(names.map(String)).size).toBe(1);
    const firsts = spots.flatMap((names) => names.slice(0, 1));
    for (const [i, a] of firsts.entries()) {
      for (const b of firsts.slice(i + 1)) expect(distance(a, b)).toBeGreaterThan(17);
    }
  }
});

test("a follower stands on the side that it names, after the tile is turned", () => {
  expect(spot("E", 1, { kind: "city", at: "E" })[0]).toBeGreaterThan(70);
  expect(spot("U", 1, { kind: "field", at: "WNW" })[0]).toBeLessThan(40);
});

test("every road reaches the middle of each edge that it joins", () => {
  for (const spec of TILES) {
    for (const [index, road] of spec.roads.entries()) {
      const ends = [0, 1].map((t) => along(outline(spec.id).roads[index], t));
      for (const edge of road.edges) {
        const gap = Math.min(...ends.map((end) => distance(end, inside(edge))));
        expect(gap, `${spec.id} ${edge}`).toBeLessThanOrEqual(2);
      }
    }
  }
});

const size = { width: 400, height: 300 };

test("the overview leaves room for a tile on every side", () => {
  const cells = [
    { x: -3, y: 0 },
    { x: 4, y: 1 },
  ];
  const { x, scale } = overview(cells, size);
  expect(x - 400 * scale).toBeGreaterThan(0);
  expect(x + 600 * scale).toBeLessThan(size.width);
});

test("zooming keeps what is under the pointer there", () => {
  expect(zoom({ x: 10, y: 20, scale: 1 }, [110, 70], 2)).toEqual({ x: -90, y: -30, scale: 2 });
});

test("a cell in sight moves nothing, and one out of sight is brought in", () => {
  const camera = { x: 150, y: 100, scale: 1 };
  expect(reveal(camera, { x: 0, y: 0 }, size, 0)).toEqual(camera);
  expect(reveal(camera, { x: 9, y: 0 }, size, 0)).toEqual({ ...camera, x: -610 });
});
