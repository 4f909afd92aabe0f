import { signal } from "@preact/signals";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import type { MatchInfo, Player, Reason, Update } from "../../src/generated/protocol";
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
  const stop = feed.start();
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
  const agree = async () => {
    exchange.wire.deliver({ reply: { id: exchange.wire.latest().id, reply: "done" } });
    await vi.advanceTimersByTimeAsync(0);
  };
  const refuse = async (reason: Reason, retry_after_ms: number | null = null) => {
    const rejection = { reason, message: "no", retry_after_ms };
    exchange.wire.deliver({ rejected: { id: exchange.wire.latest().id, rejection } });
    await vi.advanceTimersByTimeAsync(0);
  };
  const reconnect = async () => {
    exchange.wire.close();
    await vi.advanceTimersByTimeAsync(600);
  };
  const say = (id: number, text: string) =>
    exchange.wire.deliver({ chat: { id, match_id: ID, from: player, text, at_ms: 0 } });
  return { exchange, feed, stop, update, seqs, agree, refuse, reconnect, say };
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

test("after an ordinary restart the log goes on, and the screen is kept", async () => {
  const { feed, update, seqs, reconnect } = await follow();
  update([1, 2, 3]);
  await reconnect();
  update([1, 2, 3, 4], { epoch: 2 });
  expect(seqs()).toEqual([1, 2, 3, 4]);
  expect(feed.rewinds.value).toBe(0);
});

test.each([1_000_005, 6, 5, 2])("a shorter log of epoch %i replaces that of 5", async (epoch) => {
  const { feed, update, seqs, agree, reconnect } = await follow();
  update([1, 2, 3, 4], { epoch: 5 });
  await agree();
  await reconnect();
  update([1, 2], { epoch });
  await agree();
  update([3], { epoch });
  expect(seqs()).toEqual([1, 2, 3]);
  expect(feed.rewinds.value).toBe(1);
});

test("a log that has grown past the page's with other moves replaces it", async () => {
  const { exchange, feed, update, reconnect } = await follow();
  update([1, 2]);
  await reconnect();
  expect(exchange.wire.latest().request).toMatchObject({ follow: { after: null } });
  const entries = [1, 2, 3].map((seq) => ({ seq, body: { happened: seq === 2 ? "other" : seq } }));
  update([1, 2, 3], { epoch: 1_000_001, entries });
  expect(feed.progress.value?.entries).toEqual(entries);
  expect(feed.rewinds.value).toBe(1);
});

test("a new epoch on the same link has the page read the log again", async () => {
  const { exchange, update, seqs, agree } = await follow();
  update([1, 2, 3]);
  await agree();
  update([4], { epoch: 2 });
  expect(exchange.wire.requests()).toHaveLength(3);
  update([1, 2], { epoch: 2 });
  expect(seqs()).toEqual([1, 2]);
});

test("a match may run again after its end, or wait again for its start", async () => {
  const { exchange, feed, update, seqs } = await follow();
  exchange.wire.deliver({ match: { ...seated, status: "aborted" } });
  update([1, 2], { seat: 1 });
  exchange.wire.deliver({ match: seated });
  expect(feed.rewinds.value).toBe(1);
  exchange.wire.deliver({ match: { ...seated, status: "waiting" } });
  expect(seqs()).toBeUndefined();
});

test("a seat that the server no longer knows is given up, and then a match", async () => {
  const { exchange, feed, refuse } = await follow();
  exchange.wire.deliver({ match: seated });
  await refuse("not_seated");
  expect(feed.refusal.value).toBeNull();
  expect(exchange.wire.latest().request).toMatchObject({ follow: { seat: null } });
  await refuse("not_found");
  expect(feed.refusal.value?.reason).toBe("not_found");
});

test("a match that the server cannot replay says so, even if it invites a retry", async () => {
  const { feed, refuse } = await follow();
  await refuse("version", 1000);
  expect(feed.refusal.value?.reason).toBe("version");
});

test("chat outlasts a lost link, but not a restore that lost it", async () => {
  const { feed, update, reconnect, say } = await follow();
  const texts = () => feed.chat.value.map(({ text }) => text);
  update([1]);
  for (const id of [1, 2, 3]) say(id, `old ${id}`);
  await reconnect();
  update([1]);
  expect(texts()).toHaveLength(3);
  await reconnect();
  say(1, "old 1");
  update([1], { epoch: 1_000_001 });
  say(2, "new 2");
  expect(texts()).toEqual(["old 1", "new 2"]);
});

test("repeated entries, older epochs and other matches change nothing", async () => {
  const { update, seqs, agree } = await follow();
  update([1, 2], { epoch: 2 });
  await agree();
  update([2, 3], { epoch: 2 });
  update([4], { epoch: 1 });
  update([4], { epoch: 2, match_id: "zzzzzzzzzz" });
  expect(seqs()).toEqual([1, 2, 3]);
});

/** A page that has sent its move in turn 2, and has no answer yet. */
async function proposing() {
  const page = await follow();
  const turn = (number: number, epoch = 1) => {
    const clocks = [{ seat: 1, turn: number, remaining_ms: 9000 }];
    page.update([1, number], { seat: 1, epoch, clocks });
  };
  page.exchange.wire.deliver({ match: seated });
  turn(2);
  await page.agree();
  const outcome = page.feed.propose("move").catch((error) => error);
  const sent = () =>
    page.exchange.wires
      .flatMap((wire) => wire.requests())
      .flatMap(({ request }) =>
        typeof request === "object" && "propose" in request ? request : [],
      );
  return { ...page, turn, outcome, sent };
}

test("a proposal names the turn that it answers", async () => {
  expect((await proposing()).sent()).toMatchObject([
    { propose: { proposal: { seat: 1, id: 2, turn: 2, command: "move" } } },
  ]);
});

test("a move that was lost with its link is sent again once the match is followed", async () => {
  const { reconnect, agree, turn, outcome, sent } = await proposing();
  await reconnect();
  await vi.advanceTimersByTimeAsync(1000);
  expect(sent()).toHaveLength(1);
  turn(2, 2);
  await agree();
  await vi.advanceTimersByTimeAsync(250);
  expect(sent()).toEqual([sent()[0], sent()[0]]);
  await agree();
  expect(await outcome).toBeUndefined();
});

test("a move is repeated while its match changes nodes, until it is really refused", async () => {
  const { refuse, outcome, sent } = await proposing();
  for (let refusals = 0; refusals < 8; refusals++) {
    await refuse("unavailable", 500);
    await vi.advanceTimersByTimeAsync(500);
  }
  expect(sent()).toHaveLength(9);
  await refuse("illegal");
  expect(await outcome).toMatchObject({ reason: "illegal" });
});

test.each(["passed", "wound back", "left"])("no move is repeated in a turn %s", async (what) => {
  const { reconnect, agree, update, turn, stop, outcome, sent } = await proposing();
  await reconnect();
  if (what === "wound back") update([1], { seat: 1, epoch: 2 });
  turn(what === "passed" ? 4 : 2, 2);
  await agree();
  if (what === "left") stop();
  await vi.advanceTimersByTimeAsync(1000);
  expect(await outcome).toBeUndefined();
  expect(sent()).toHaveLength(1);
});
