import { expect, test } from "vitest";
import { busyness, quantiles, rankCorrelation } from "../../src/insights/axial";

test("equal values share a quantile", () => {
  expect(quantiles([7, 1, 7, 9])).toEqual([0.5, 0.125, 0.5, 0.875]);
});

test("a rank correlation goes by order alone, and a constant has none", () => {
  // The ranks differ by 0, 1, 1 and 0: 1 - 6 * 2 / (4 * 15).
  expect(rankCorrelation([1, 2, 3, 400], [10, 30, 20, 31])).toBeCloseTo(0.8);
  expect(rankCorrelation([1, 2, 3], [5, 5, 5])).toBeUndefined();
});

test("a line is as busy as the cells along it, whatever its length", () => {
  const line = (y: number, eastM: number) => ({
    from: [2, y] as const,
    to: [eastM, y] as const,
    integration: 1,
    integration_r3: 1,
  });
  const row = Array.from({ length: 30 }, (_, x): [string, number, number, number] => [
    "walk",
    x,
    1,
    2,
  ]);
  expect(busyness([line(8, 21), line(8, 101), line(12, 101)], 4, row)).toEqual([6, 6, 0]);
});
