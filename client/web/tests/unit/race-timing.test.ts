import { expect, test } from "vitest";
import { headline, news } from "../../src/games/motocross/calls";
import type { Situation } from "../../src/games/motocross/situation";
import { boardAfter, gapMs, runningOrder } from "../../src/games/motocross/timing";
import type { Pose } from "../../src/netcode/extrapolation";
import { board, happened, riding, ring } from "./race";

const track = ring();
const log = happened(
  { countdown: { tick: 0, starts: 300, closes: 30_000 } },
  { split: { seat: 1, tick: 1100, lap: 1, checkpoint: 1, split_ms: 8000, position: 1 } },
  { split: { seat: 0, tick: 1250, lap: 1, checkpoint: 1, split_ms: 9500, position: 2 } },
  { withdrew: { seat: 2, tick: 1300, position: 3 } },
  { lap: { seat: 0, tick: 3300, lap: 1, lap_ms: 30_000, position: 1 } },
  { split: { seat: 0, tick: 4200, lap: 2, checkpoint: 1, split_ms: 9000, position: 1 } },
);
const until = (tick: number) => log.filter((event) => event.tick <= tick);

function situation(tick: number, pose: Pose): Situation {
  const past = until(tick);
  const moment = { tick, poses: new Map([[0, pose]]), netcode: null };
  return {
    track,
    moment,
    board: boardAfter(board({}, {}, {}), past),
    past,
    order: [0],
    subject: 0,
  };
}

test("a replay's board holds only what had happened by then", () => {
  const last = { ...board({ race_ms: 60_000 }, {}, { retired: true }), over: true };
  expect(boardAfter(last, until(1260))).toMatchObject({
    over: false,
    order: [1, 0, 2],
    riders: [{ splits_ms: [9500], race_ms: null }, { splits_ms: [8000] }, { retired: false }],
  });
  expect(boardAfter(last, until(3300))).toMatchObject({
    order: [0, 1, 2],
    riders: [{ laps_ms: [30_000], splits_ms: [] }, {}, { retired: true }],
  });
});

test("an overtaking shows between checkpoints, but passes no finisher and gains no lap", () => {
  const poses = new Map([10, 30, 50, 5].map((alongM, seat) => [seat, riding(track, alongM)]));
  const race = board({ race_ms: 50_000 }, {}, {}, { laps_ms: [30_000] });
  expect(runningOrder(track, race, poses)).toEqual([0, 3, 2, 1]);
});

test("a rider who is still behind the line at the start is not a lap ahead", () => {
  const poses = new Map([-8, 3].map((alongM, seat) => [seat, riding(track, alongM)]));
  expect(runningOrder(track, board({}, {}), poses)).toEqual([1, 0]);
});

test("a gap is to whoever crossed the same line first", () => {
  expect([0, 1, 2].map((seat) => gapMs(until(2000), seat))).toEqual([1500, 0, null]);
});

test("the calls count down, and tell a stray rider the way back", () => {
  const call = (tick: number, pose = riding(track, 20)) => headline(situation(tick, pose));
  expect([1, 150, 299, 300].map((tick) => call(tick)?.text)).toEqual(["3", "2", "1", "Go!"]);
  expect(call(600)).toBeNull();
  expect(call(600, riding(track, 20, -5))?.text).toBe("Wrong way");
  expect(call(600, riding(track, 20, 15, 8))?.detail).toBe("Steer right");
  expect(call(600, riding(track, 20, 15, -8))?.detail).toBe("Steer left");
});

test("a split is set against that of the best lap, for a few seconds", () => {
  const pose = riding(track, 130);
  expect(news(situation(4210, pose))).toEqual({
    text: "Split 1 0:09.00",
    detail: "−0.50",
    tone: "good",
  });
  expect(news(situation(4700, pose))).toBeNull();
});
