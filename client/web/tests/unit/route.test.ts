import { expect, test } from "vitest";
import {
  chartsPath,
  consolePath,
  matchPath,
  NO_FILTERS,
  parseRoute,
  projectorPath,
  tournamentPath,
} from "../../src/state/route";

const parse = (path: string) => parseRoute(new URL(path, "http://localhost"));

test("a match's link leads back to the match and its code", () => {
  for (const code of [null, "a&b=c #"]) {
    expect(parse(matchPath("3k9d0v7qzm", code))).toEqual({ page: "match", id: "3k9d0v7qzm", code });
  }
});

test("letter case and a trailing slash do not matter in a match's link", () => {
  expect(parse("/m/3K9D0V7QZM/")).toMatchObject({ id: "3k9d0v7qzm" });
});

test("a tournament's links lead back to it and its code", () => {
  const [id, code] = ["ladder-four_in_a_row", "a&b"];
  expect(parse(tournamentPath(id, code))).toEqual({ page: "tournament", id, code });
  expect(parse(projectorPath(id, null))).toEqual({ page: "projector", id, code: null });
});

test("a console's link leads back to its tab and its filters", () => {
  const path = consolePath("chat", { search: "a&b #", player: 7, match_id: "" });
  const filters = { search: "a&b #", player: "7" };
  expect(parse(path)).toEqual({ page: "admin", tab: "chat", id: null, filters });
  expect(parse("/admin")).toMatchObject({ tab: "reports" });
});

test("a link to charts leads back to its topic and its filters", () => {
  const chosen = { from: "2027-01-01", to: "2027-01-31", who: "bots", game: "a&b" } as const;
  for (const filters of [NO_FILTERS, chosen]) {
    expect(parse(chartsPath("queue", filters))).toEqual({
      page: "charts",
      topic: "queue",
      filters,
    });
  }
  expect(chartsPath("funnel", NO_FILTERS)).toBe("/insights/admin/funnel");
});

// The server hangs up on a message that it cannot parse, so such ids must never be sent.
test.each([
  "/m/short",
  "/m/iiiiiiiiii",
  "/p/-1",
  "/p/99999999999999999999",
  "/tournaments/a%2Fb",
  "/nowhere",
  "/admin/nothing",
  "/admin/log/3",
  "/administer",
  "/insights/admin/nothing",
])("%s is no page", (path) => expect(parse(path)).toEqual({ page: "unknown" }));
