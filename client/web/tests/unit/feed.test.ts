import { signal } from "@preact/signals";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import type { MatchInfo, Player, Update } from "../../src/generated/protocol";
import { Connection } from "../../src/net/connection";
import { MatchFeed } from "../../src/state/feed";
import { Exchange } from "./wire";

const ID = "0123456789";
const player: Player = { id: 7, name: "seated", kind: "guest" };
const seated = { id: ID, status: "running", code: null, seats: [{ seat: 1, player }] } as MatchInfo;

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.clearAllTimers());

async function follow() {
  const exchange = new Exchange();
  const connection = new Connection(exchange.dial);
  connection.run({ greet: async () => {}, dismissed: () => {} });
  const feed = new MatchFeed(connection, signal(player), ID, null);
  feed.start();
  await vi.advanceTimersByTimeAsync(0);
  const update = (seqs: number[], more: Partial<Update> = {}) => {
    const entries = seqs.map((seq) => ({ seq, body: { happened: seq } }));
    const range = { after: Math.min(...seqs) - 1, upto: Math.max(...seqs) };
    const rest = { stream: 0, epoch: 1, clocks: [], view: {}, legal: [] };
    exchange.wire.deliver({
      update: { match_id: ID, seat: null, entries, ...range, ...rest, ...more },
    });
  };
  const seqs = () => feed.progress.value?.entries.map(({ seq }) => seq);
  return { exchange, feed, update, seqs };
}

test("a spectator who turns out to have a seat follows from it instead", async () => {
  const { exchange, update, seqs } = await follow();
  exchange.wire.deliver({ match: seated });
  update([1]);
  expect(seqs()).toBeUndefined();
  expect(exchange.wire.requests().map(({ request }) => request)).toMatchObject([
    { follow: { seat: null, after: null, views: true } },
    { unfollow: { seat: null } },
    { follow: { seat: 1, after: null } },
  ]);
});

test("a new link asks for what came after the last entry", async () => {
  const { exchange, update } = await follow();
  update([1, 2, 3]);
  exchange.wire.close();
  await vi.advanceTimersByTimeAsync(300);
  expect(exchange.wires).toHaveLength(2);
  expect(exchange.wire.latest().request).toMatchObject({ follow: { after: 3 } });
});

test("repeated entries, older epochs and other matches change nothing", async () => {
  const { update, seqs } = await follow();
  update([1, 2], { epoch: 2 });
  update([2, 3], { epoch: 2 });
  update([4], { epoch: 1 });
  update([4], { epoch: 2, match_id: "zzzzzzzzzz" });
  expect(seqs()).toEqual([1, 2, 3]);
});

test("a proposal names the turn that it answers", async () => {
  const { exchange, feed, update } = await follow();
  exchange.wire.deliver({ match: seated });
  update([1, 2], { seat: 1, clocks: [{ seat: 1, turn: 2, remaining_ms: 1000 }] });
  feed.propose("move");
  expect(exchange.wire.latest().request).toMatchObject({
    propose: { proposal: { seat: 1, id: 2, turn: 2, command: "move" } },
  });
});

test("chat is kept in order, each line once", async () => {
  const { exchange, feed } = await follow();
  for (const id of [2, 1, 2, 3]) {
    exchange.wire.deliver({ chat: { id, match_id: ID, from: player, text: "", at_ms: 0 } });
  }
  expect(feed.chat.value.map(({ id }) => id)).toEqual([1, 2, 3]);
});
