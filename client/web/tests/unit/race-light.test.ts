import { expect, test } from "vitest";
import { Projection } from "../../src/games/motocross/light/projection";
import { bikeFrame } from "../../src/games/motocross/light/rider";
import { riding, ring } from "./race";

/** Two metres up, looking north and level, with a right angle from top to bottom. */
const projection = new Projection();
projection.aim({ eye: [0, 0, 2], target: [0, 10, 2], fieldDegrees: 90 }, [800, 400]);
const rounded = (numbers: readonly number[] | null) => numbers?.map((it) => Math.round(it) + 0);

test("what lies east of a camera that looks north is on the right, and smaller when farther", () => {
  expect(rounded(projection.point([5, 10, 0]))).toEqual([500, 240, 20]);
  expect(rounded(projection.point([5, 20, 0]))).toEqual([450, 220, 10]);
  expect(projection.point([5, -1, 0])).toBeNull();
  expect([19, 30].map((east) => projection.spans([east, 10, 0], 1))).toEqual([true, false]);
});

test("ground that runs under the camera is cut off, and not folded into the sky", () => {
  const corners = projection.polygon([
    [-1, -10, 0],
    [1, -10, 0],
    [1, 10, 0],
    [-1, 10, 0],
  ]);
  expect(corners).toHaveLength(4);
  expect(corners.every(([, y]) => y > projection.horizon)).toBe(true);
});

test("a bike is drawn leaning right for a positive roll, and nose up for a positive pitch", () => {
  const northwards = { ...riding(ring(), 0), position: [0, 0, 0] as const, yaw: Math.PI / 2 };
  expect(rounded(bikeFrame({ ...northwards, roll: Math.PI / 2 })(0, 0, 1))).toEqual([1, 0, 0]);
  expect(rounded(bikeFrame({ ...northwards, pitch: Math.PI / 2 })(1, 0, 0))).toEqual([0, 0, 1]);
});
