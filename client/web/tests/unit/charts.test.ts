import { describe, expect, test } from "vitest";
import { dayTicks, numberTicks, valueAxis } from "../../src/charts/axis";
import { type Column, isEmpty, plotsOf, type Row } from "../../src/charts/columns";
import { toCsv } from "../../src/charts/csv";
import { dayNumber, formatRange, lastDays, today } from "../../src/charts/days";
import { Series } from "../../src/charts/series";
import { formatCell, heading } from "../../src/charts/wording";
import type { Chart, Unit } from "../../src/generated/protocol";
import { filtersFor } from "../../src/insights/topics";
import { NO_FILTERS } from "../../src/state/route";

const DAY: Column = { name: "day", unit: "label", drawn: false, index: 0 };
const VISITS: Column = { name: "visits", unit: "count", drawn: true, index: 1 };
const LOSS: Column = { name: "loss", unit: "share", drawn: true, index: 2 };
/** Its days have the numbers 0 to 9. */
const TEN_DAYS = { from: "1970-01-01", to: "1970-01-10" };

function chart(rows: Row[], cut = false): Chart {
  const texts = { name: "visits", question: "", note: "", sql: "" };
  return { ...texts, drawing: "lines", columns: [DAY, VISITS, LOSS], rows, cut };
}

/** Each stretch of a line as its points, `place:value`. */
const line = (series: Series, column: Column) =>
  series.stretches(column).map((points) => points.map((point) => point.join(":")).join(" "));

describe("days", () => {
  test("a preset ends today in UTC, and counts today", () => {
    const last = today(Date.parse("2028-03-01T23:59:59Z"));
    expect(lastDays(7, last)).toEqual({ from: "2028-02-24", to: "2028-03-01" });
  });

  test.each(["2027-02-30", "2027-13-01", "2027-1-1", "soon", 3, null])("%s is no day", (text) =>
    expect(dayNumber(text)).toBeNull(),
  );

  test("a range of one day names it once", () => {
    expect(formatRange({ from: "2027-01-31", to: "2027-01-31" })).toBe("31 Jan 2027");
    expect(formatRange(TEN_DAYS)).toBe("1 Jan 1970 to 10 Jan 1970");
  });
});

describe("lines", () => {
  const rows = [
    ["1970-01-07", 4, 0.2],
    ["1970-01-02", 3, 0.5],
    ["1970-01-03", 1, 0.1],
  ];

  test("a day without a row is 0 for a count and a gap for a share", () => {
    const series = new Series(chart(rows), TEN_DAYS);
    expect(line(series, VISITS)).toEqual(["0:0 1:3 2:1 3:0 5:0 6:4 7:0 9:0"]);
    expect(line(series, LOSS)).toEqual(["1:0.5 2:0.1", "6:0.2"]);
    expect([series.value(4, VISITS), series.value(4, LOSS)]).toEqual([0, null]);
  });

  test("days that were cut off are not drawn as 0", () => {
    expect(line(new Series(chart(rows, true), TEN_DAYS), VISITS)).toEqual(["1:3 2:1 3:0 5:0 6:4"]);
  });

  test("thousands of years cost no more points than ten days", () => {
    const series = new Series(chart(rows), { from: "0001-01-01", to: "9999-12-31" });
    expect(series.stretches(VISITS).flat()).toHaveLength(9);
  });

  test("one day is one point in the middle", () => {
    const series = new Series(chart(rows.slice(0, 1)), { from: "1970-01-07", to: "1970-01-07" });
    expect([line(series, VISITS), series.along(6), series.nearest(1)]).toEqual([["6:4"], 0.5, 6]);
  });

  test("over numbers only a null breaks a line, and pointing finds the nearest row", () => {
    const numbered = [
      [1, 5, 0.5],
      [7, 4, null],
      [30, 2, 0.1],
    ];
    const series = new Series(chart(numbered), TEN_DAYS);
    expect(line(series, VISITS)).toEqual(["1:5 7:4 30:2"]);
    expect(line(series, LOSS)).toEqual(["1:0.5", "30:0.1"]);
    expect([-1, 0.4, 2].map((along) => series.nearest(along))).toEqual([1, 7, 30]);
  });
});

describe("axes", () => {
  test.each<[number, Unit, number[]]>([
    [0, "count", [0, 1]],
    [3, "count", [0, 1, 2, 3]],
    [9, "count", [0, 5, 10]],
    [1234, "count", [0, 500, 1000, 1500]],
    [1, "share", [0, 0.25, 0.5, 0.75, 1]],
    [0.031, "share", [0, 0.01, 0.02, 0.03, 0.04]],
    [100, "seconds", [0, 30, 60, 90, 120]],
    [20_000, "seconds", [0, 7200, 14_400, 21_600]],
  ])("up to %d as %s has round ticks", (most, unit, ticks) =>
    expect(valueAxis(most, unit)).toEqual({ ticks, top: ticks.at(-1) }),
  );

  test("ticks across stay within the ends, and none comes twice", () => {
    expect([dayTicks(5, 5), dayTicks(5, 6), dayTicks(0, 6)]).toEqual([[5], [5, 6], [0, 2, 4, 6]]);
    expect([numberTicks(1, 1), numberTicks(1, 30)]).toEqual([[1], [5, 10, 15, 20, 25, 30]]);
  });

  test("columns of different units do not share one", () => {
    expect(plotsOf(chart([])).map(({ columns }) => columns)).toEqual([[VISITS], [LOSS]]);
  });
});

describe("cells", () => {
  test.each<[Row[number], Unit, string]>([
    [null, "share", "–"],
    ["other_match", "label", "other_match"],
    [2027, "label", "2027"],
    [12_345, "count", "12,345"],
    [0, "share", "0%"],
    [0.0001, "share", "<0.1%"],
    [1 / 3, "share", "33.3%"],
    [0.9999, "share", ">99.9%"],
    [2.54, "seconds", "2.5 s"],
    [59.99, "seconds", "1 min"],
    [754, "seconds", "12 min 34 s"],
    [7199, "seconds", "2 h"],
  ])("%s as %s is %s", (cell, unit, text) => expect(formatCell(cell, unit)).toBe(text));

  test("a heading has spaces, and no unit that its values repeat", () => {
    expect(heading({ name: "mean_length_s", unit: "seconds", drawn: false })).toBe("mean length");
  });

  test("rows of nothing but zeros and nulls are an empty chart", () => {
    const charts = [[], [["came", 0, null]], [["came", 1, null]]].map((rows) => chart(rows));
    expect(charts.map(isEmpty)).toEqual([true, true, false]);
  });
});

describe("CSV", () => {
  test("it has the columns' names, all digits, and nothing for null", () => {
    const rows = [
      ["2027-01-01", -3, 1 / 3],
      ["", 12_345, null],
    ];
    expect(toCsv(chart(rows))).toBe(
      'day,visits,loss\n2027-01-01,-3,0.3333333333333333\n"",12345,\n',
    );
  });

  test.each([
    ["=1+1", "'=1+1"],
    [" @sum", "' @sum"],
    ['"-2', '"\'""-2"'],
    ["a;+1\t=2", "a;'+1\t'=2"],
    ["\t1", "'\t1"],
    ["a\r=1+1", '"a\n\'=1+1"'],
    ["a\r\n=1", '"a\r\n\'=1"'],
    ["\u001b[2J\u009b2J", "\\u{1b}[2J\\u{9b}2J"],
    ["Zürich, north-east", '"Zürich, north-east"'],
    ["\\.", '"\\."'],
  ])("%j is safe for a spreadsheet", (text, field) =>
    expect(toCsv({ columns: [DAY], rows: [[text]] })).toBe(`day\n${field}\n`),
  );
});

test("balance always has a game, the queue may, and the others never do", () => {
  const games = (game: string | null) =>
    (["funnel", "queue", "balance"] as const).map(
      (topic) => filtersFor(topic, { ...NO_FILTERS, game }, "usual").game,
    );
  expect(games(null)).toEqual([null, null, "usual"]);
  expect(games("urban")).toEqual([null, "urban", "urban"]);
});
