import { signal } from "@preact/signals";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Live } from "../../src/games/motocross/live";
import { Rate, truthBytes } from "../../src/games/motocross/netcode";
import type { MatchInfo, Player } from "../../src/generated/protocol";
import { Replay } from "../../src/match/replay";
import { Connection } from "../../src/net/connection";
import { varint } from "../../src/netcode/bytes";
import { readFrame } from "../../src/netcode/datagram";
import { MatchFeed } from "../../src/state/feed";
import { ring } from "./race";
import { Exchange } from "./wire";

const ID = "0123456789";
const player: Player = { id: 7, name: "rider", kind: "guest" };
const seated = { id: ID, status: "running", code: null, fast: false, seats: [{ seat: 1, player }] };
const [TIMING, OWN, TRUTH] = [2, 8, 16];

beforeEach(() => void vi.useFakeTimers().stubGlobal("navigator", {}));
afterEach(() => void vi.clearAllTimers());

/** The bytes of a pose at rest, so far east. */
function pose(eastM: number): number[] {
  return [...varint(eastM * 1024), 0, 0, ...Array<number>(17).fill(0)];
}

function frame(channel: number, beat: number, eastM: number) {
  return Uint8Array.of(channel, TIMING | OWN, ...varint(beat), 5, 15, ...pose(eastM), 1);
}

async function ride() {
  const exchange = new Exchange();
  const connection = new Connection(exchange.dial);
  connection.run({ greet: async () => {}, dismissed: () => {} });
  const feed = new MatchFeed(connection, signal(player), ID, null);
  feed.info.value = seated as MatchInfo;
  feed.start();
  const live = new Live(feed, ring().course);
  const stop = live.start();
  const agree = async () => {
    await vi.advanceTimersByTimeAsync(300);
    exchange.wire.deliver({ reply: { id: exchange.wire.latest().id, reply: "done" } });
    await vi.advanceTimersByTimeAsync(0);
  };
  const asked = () => exchange.wire.requests().map(({ request }) => request);
  const eastM = () => live.moment(performance.now())?.poses.get(1)?.position[0];
  await agree();
  return { exchange, live, stop, agree, asked, eastM };
}

test("a rider's keys go out once a beat, until the page leaves", async () => {
  const { exchange, live, stop, asked } = await ride();
  const { wire } = exchange;
  expect(asked().at(-1)).toEqual({ watch: { match_id: ID, seat: 1, channel: 0, detail: "exact" } });
  live.devices.keyboard.set("ArrowUp", true, performance.now());
  wire.deliverDatagram(frame(0, 100, 50));
  await vi.advanceTimersByTimeAsync(310);
  expect(wire.datagrams).toHaveLength(11);
  expect(wire.datagrams.at(-1)).toContain(127);

  stop();
  await vi.advanceTimersByTimeAsync(300);
  expect(wire.datagrams).toHaveLength(11);
  expect(asked().at(-1)).toEqual({ unwatch: { channel: 0 } });
});

test("the netcode takes a new channel, and stray or broken datagrams change nothing", async () => {
  const { exchange, live, asked, eastM } = await ride();
  exchange.wire.deliverDatagram(frame(0, 100, 50));
  expect(eastM()).toBe(50);
  live.showNetcode.value = true;
  expect(asked().slice(-2)).toMatchObject([
    { unwatch: { channel: 0 } },
    { watch: { channel: 1, detail: "truth" } },
  ]);
  for (const bytes of [frame(0, 101, 60), frame(1, 101, 60).slice(0, 9), new Uint8Array()]) {
    exchange.wire.deliverDatagram(bytes);
  }
  expect(eastM()).toBe(50);
  exchange.wire.deliverDatagram(frame(1, 102, 70));
  expect(eastM()).toBe(70);
});

test("a new link follows and then watches, and its race may have been wound back", async () => {
  const { exchange, live, agree, asked, eastM } = await ride();
  exchange.wire.deliverDatagram(frame(0, 100, 50));
  exchange.wire.close();
  await vi.advanceTimersByTimeAsync(2000);
  expect(live.supervisor.isSilent(performance.now())).toBe(true);
  expect(asked()).toMatchObject([{ follow: { seat: 1 } }]);
  await agree();
  exchange.wire.deliverDatagram(frame(0, 60, 30));
  expect([eastM(), live.supervisor.isSilent(performance.now())]).toEqual([30, false]);
});

test("a refused watch says why, and is asked for again", async () => {
  const { exchange, live, asked } = await ride();
  const rejection = { reason: "unavailable", message: "busy", retry_after_ms: 500 } as const;
  exchange.wire.deliver({ rejected: { id: exchange.wire.latest().id, rejection } });
  await vi.advanceTimersByTimeAsync(500);
  expect(live.supervisor.refusal.value).toBe("Busy.");
  expect(asked().at(-1)).toMatchObject({ watch: { channel: 1 } });
});

test("the true poses are counted as they travel, and a rate forgets the past", () => {
  const part = [2, 0, ...pose(3), 1, ...pose(900)];
  const poses = readFrame(Uint8Array.of(0, TRUTH, 9, ...part), 0)?.truth ?? expect.unreachable();
  expect(truthBytes({ tick: 27, poses })).toBe(part.length);

  const rate = new Rate();
  for (let ms = 0; ms <= 1000; ms += 100) rate.add(50, ms);
  expect([rate.perSecond(1000), rate.perSecond(5000)]).toEqual([500, 0]);
});

test("a replay keeps its speed, stops at its end, and plays from the start again", () => {
  const replay = new Replay((tick) => ({ tick }), [200, 1000], 10);
  const tickAt = (nowMs: number) => replay.moment(nowMs)?.tick;
  replay.toggle();
  expect([tickAt(0), tickAt(500)]).toEqual([200, 250]);
  replay.speed.value = 4;
  expect([tickAt(1500), tickAt(2500), replay.playing.value]).toEqual([650, 1000, false]);
  replay.toggle();
  expect(tickAt(2600)).toBe(240);
});
