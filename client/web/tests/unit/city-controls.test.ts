import { expect, test, vi } from "vitest";
import { type Agent, type Moment, withDistinctNames } from "../../src/games/urban/figures";
import { Gestures } from "../../src/games/urban/gestures";
import { GOALS, goalOf } from "../../src/games/urban/goal";
import { writeOrders } from "../../src/games/urban/orders";
import { SlowFrames } from "../../src/games/urban/slow-frames";
import { SquadController } from "../../src/games/urban/squad-controller";
import type { MatchInfo } from "../../src/generated/protocol";
import type { Scenario } from "../../src/generated/urban";
import { Stored } from "../../src/state/stored";

test("a new page goes on with the standing order, until the agent is downed", () => {
  const role = { part: "wanderer", squad: 1 };
  const scenario = { mode: { open: {} }, roles: [role] } as Scenario;
  const own = { id: 1, seat: 0, member: 0, role, at: [0, 0], health: 100 } as unknown as Agent;
  const moment = (agent: Agent, leads: boolean) =>
    ({ agents: [agent], leader: leads ? agent : null }) as Moment;
  const stored = new Stored("orders", "sessionStorage");
  const before = new SquadController(scenario, 0, stored);
  before.moment = moment(own, true);
  before.point([30, 40], 0);
  before.running.value = true;
  const going = writeOrders([{ task: { go: [30, 40] }, run: true }], false, false);
  expect(before.orders(0)).toEqual(going);

  const after = new SquadController(scenario, 0, stored);
  after.moment = moment(own, false);
  expect(after.orders(0)).toEqual(writeOrders([], false, false));
  after.moment = moment(own, true);
  expect(after.orders(0)).toEqual(going);
  after.moment = moment({ ...own, health: 0 }, false);
  after.orders(0);
  expect(after.task).toBe("hold");
});

test("one finger taps or drags, and two pinch", () => {
  const camera = { drag: vi.fn(), zoom: vi.fn() };
  const gestures = new Gestures(camera);
  gestures.press(1, [10, 10]);
  gestures.move(1, [12, 10]);
  expect(gestures.release(1)).toEqual([10, 10]);
  gestures.press(1, [10, 10]);
  gestures.move(1, [30, 10]);
  expect(gestures.release(1)).toBeNull();
  gestures.press(1, [0, 0]);
  gestures.press(2, [50, 0]);
  gestures.move(2, [100, 0]);
  expect([gestures.release(2), gestures.release(1)]).toEqual([null, null]);
  expect([camera.drag.mock.calls, camera.zoom.mock.calls]).toEqual([[[[20, 0]]], [[2]]]);
});

test("frames are slow when most are, and not for one long pause", () => {
  const frames = new SlowFrames();
  for (const frameMs of [60_000, ...Array(200).fill(33)]) frames.drew(frameMs);
  expect(frames.detected).toBe(false);
  for (const frameMs of Array(80).fill(50)) frames.drew(frameMs);
  expect(frames.detected).toBe(true);
});

test("a waiting seat is told the goal of its role", () => {
  const info = (options: object) => ({ options }) as MatchInfo;
  const escort = info({ scenario: "escort", rules: null });
  expect([goalOf(escort, 4), goalOf(escort, 2)]).toEqual([GOALS.interceptor, GOALS.guard]);
  const own = info({
    scenario: "mine",
    rules: { roles: [{ part: "steward" }, { part: "leader" }] },
  });
  expect(goalOf(own, 0)).toBe(GOALS.steward);
  expect(goalOf(own, null)).toContain("The leaders score");
});

test("a bot that holds several seats has a name for each", () => {
  const seats = [7, 8, 8].map((id, seat) => ({ seat, player: { id, name: `Bot ${id}` } }));
  const names = withDistinctNames({ seats } as MatchInfo).seats.map(({ player }) => player.name);
  expect(names).toEqual(["Bot 7", "Bot 8 (2)", "Bot 8 (3)"]);
});
