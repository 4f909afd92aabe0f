import { expect, test } from "vitest";
import { headline, news } from "../../src/games/motocross/calls";
import { ending } from "../../src/games/motocross/ending";
import { finalGap, neighbour, runningGap } from "../../src/games/motocross/gaps";
import type { Situation } from "../../src/games/motocross/situation";
import { boardAfter, distancesM, gapMs, runningOrder } from "../../src/games/motocross/timing";
import type { Event, View } from "../../src/generated/motocross";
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

const order = (race: View, poses: Map<number, Pose>) =>
  runningOrder(race, distancesM(track, race, poses));

function situation(tick: number, pose: Pose): Situation {
  const past = until(tick);
  const moment = { tick, poses: new Map([[0, pose]]), netcode: null };
  return {
    track,
    moment,
    board: boardAfter(board({}, {}, {}), past),
    past,
    doneM: new Map(),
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
  expect(order(race, poses)).toEqual([0, 3, 2, 1]);
});

test("a rider who is still behind the line at the start is not a lap ahead", () => {
  const poses = new Map([-8, 3].map((alongM, seat) => [seat, riding(track, alongM)]));
  expect(order(board({}, {}), poses)).toEqual([1, 0]);
});

test("a gap is to whoever crossed the same line first", () => {
  expect([0, 1, 2].map((seat) => gapMs(until(2000), seat))).toEqual([1500, 0, null]);
});

test("the calls count down, and tell a stray rider the way back", () => {
  const call = (tick: number, pose = riding(track, 20)) => headline(situation(tick, pose));
  expect([1, 150, 299, 300].map((tick) => call(tick)?.text)).toEqual(["3", "2", "1", "Go!"]);
  expect(call(150)?.detail).toBe("Be the first to finish 2 laps.");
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

test("a running gap is in laps, or else in time at the last line, or else in metres", () => {
  const doneM = new Map([500, 510, 470, 100].entries());
  const now = { ...situation(2000, riding(track, 0)), doneM, order: [1, 0, 2, 3] };
  const gaps = now.order.map((seat) => runningGap(now, seat));
  expect(gaps).toEqual(["leader", "+1.50", "+40 m", "+1 lap"]);
  expect([neighbour(now, -1), neighbour(now, 1), neighbour(now, -2)]).toEqual([
    { seat: 1, apartM: 10 },
    { seat: 2, apartM: 30 },
    null,
  ]);
});

test("a final gap is to the winner, or says what kept a rider from the finish", () => {
  const race = board(
    { race_ms: 60_000 },
    { race_ms: 61_250 },
    { to_go_cm: 4150 },
    { retired: true },
  );
  const gaps = race.order.map((seat) => finalGap(race, seat));
  expect(gaps).toEqual(["1:00.00", "+1.25", "42 m short", "retired"]);
});

test("a result says why the race ended", () => {
  const [home, out, gone] = [{ race_ms: 60_000 }, { to_go_cm: 900 }, { retired: true }];
  const won: Event = {
    finished: { seat: 0, tick: 6300, race_ms: 60_000, position: 1, closes: 10_800 },
  };
  const why = (race: View, tick: number, ...events: Event[]) => {
    const unfinished = race.riders.flatMap(({ to_go_cm }, seat) =>
      to_go_cm === null ? [] : { seat, to_go_cm },
    );
    return ending(race, [...log, ...happened(...events, { closed: { tick, unfinished } })]);
  };
  expect(why(board(home, home), 7000, won)).toBe("Every rider finished 2 laps.");
  expect(why(board(home, gone), 6300, won)).toBe("1 rider finished, and 1 retired.");
  expect(why(board(gone), 900)).toBe("Nobody was left in the race.");
  expect(why(board(home, out), 10_800, won)).toBe(
    "The race closed 0:45 after the winner finished. 1 rider did not finish.",
  );
  expect(why(board(home, out, out), 30_000, won)).toBe(
    "The time limit of 4:57 ran out. 2 riders did not finish, and are ranked by the distance left.",
  );
  expect(ending(board({}, gone), log)).toBe("Only one rider was left in the race.");
  expect(ending(board({}, {}, gone), log)).toBeNull();
});
