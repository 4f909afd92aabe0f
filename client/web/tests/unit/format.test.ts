import { expect, test } from "vitest";
import {
  formatClock,
  formatDuration,
  formatGap,
  formatTime,
  ordinal,
} from "../../src/widgets/format";

test("a clock shows zero only when the time is gone", () => {
  const times = [-5, 0, 1, 59_001, 3_660_000, 90_000_000];
  expect(times.map(formatClock)).toEqual(["0:00", "0:00", "0:01", "1:00", "1h 1m", "1d 1h"]);
});

test("a duration is never rounded", () => {
  const lengths = [100, 90_000, 120_000, 3_600_000, 172_800_000];
  expect(lengths.map(formatDuration)).toEqual(["0.1 s", "90 s", "2 min", "1 hour", "2 days"]);
});

test("ranks have their English endings", () => {
  expect([1, 2, 3, 4, 11, 22].map(ordinal)).toEqual(["1st", "2nd", "3rd", "4th", "11th", "22nd"]);
});

test("race times round down, and gaps have a sign", () => {
  expect([59_999, 60_000, 605_070].map((ms) => formatTime(ms))).toEqual([
    "0:59.99",
    "1:00.00",
    "10:05.07",
  ]);
  expect([formatTime(-300, 1), formatTime(65_900, 0)]).toEqual(["0:00.0", "1:05"]);
  expect([-500, 0, 61_000].map(formatGap)).toEqual(["−0.50", "+0.00", "+1:01.00"]);
});
