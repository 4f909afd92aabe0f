import { afterEach, beforeEach, expect, test, vi } from "vitest";
import type { Reason } from "../../src/generated/protocol";
import { Connection } from "../../src/net/connection";
import { Account } from "../../src/state/account";
import { stubStorage } from "./storage";
import { Exchange } from "./wire";

const pass = vi.advanceTimersByTimeAsync;
const no = (reason: Reason, retry_after_ms: number | null = null) => ({
  reason,
  message: reason,
  retry_after_ms,
});

beforeEach(() => {
  vi.useFakeTimers();
  stubStorage();
});
afterEach(() => void vi.clearAllTimers());

async function connect({ token = null as string | null, guests = false } = {}) {
  const exchange = new Exchange();
  const connection = new Connection(exchange.dial, () => true);
  const account = new Account(connection, { add() {} }, () => guests);
  if (token !== null) localStorage.setItem("bastide.token", token);
  connection.run(account);
  await pass(0);
  const refuse = async (reason: Reason, retryAfterMs?: number) => {
    const { id } = exchange.wire.latest();
    exchange.wire.deliver({ rejected: { id, rejection: no(reason, retryAfterMs) } });
    await pass(0);
  };
  return { exchange, connection, account, refuse };
}

test("the hello goes first", async () => {
  const { exchange } = await connect();
  expect(exchange.wire.sent[0]).toEqual({ hello: { min_version: 1, max_version: 2 } });
});

test("a link that answers no ping is replaced", async () => {
  const { exchange } = await connect();
  await pass(7500);
  expect(exchange.wires.map((wire) => wire.closed)).toEqual([true, false]);
});

test("attempts that fail come further and further apart", async () => {
  const dial = vi.fn(() => Promise.reject(new Error("down")));
  const connection = new Connection(dial);
  connection.run(new Account(connection, () => false));
  await pass(60_000);
  expect(dial.mock.calls.length).toBeGreaterThan(8);
  expect(dial.mock.calls.length).toBeLessThan(22);
});

test("a request is repeated after the wait that the server names, and no sooner", async () => {
  const { exchange, connection, refuse } = await connect();
  const asked = connection.ask("list_bots");
  await refuse("limit", 500);
  await pass(499);
  expect(exchange.wire.requests()).toHaveLength(1);
  await pass(1);
  exchange.wire.deliver({ reply: { id: exchange.wire.latest().id, reply: { bots: [] } } });
  expect(await asked).toEqual({ bots: [] });
});

test("a request fails when its link is lost", async () => {
  const { exchange, connection } = await connect();
  const asked = connection.ask("list_bots");
  exchange.wire.close();
  await expect(asked).rejects.toThrow("lost");
});

test("a server of another version is not tried again", async () => {
  const { exchange, connection } = await connect();
  exchange.wire.deliver({ goodbye: no("version") });
  await pass(60_000);
  expect(exchange.wires).toHaveLength(1);
  expect(connection.givenUp.value).toBe("Version.");
});

test("a token that the server does not know gives way to a new guest", async () => {
  const { exchange, refuse } = await connect({ token: "old", guests: true });
  await refuse("bad_credentials");
  expect(localStorage.getItem("bastide.token")).toBeNull();
  expect(exchange.wire.latest().request).toHaveProperty("sign_up");
});

test("a server that is only unwell costs nobody their token", async () => {
  const { exchange, refuse } = await connect({ token: "mine", guests: true });
  await refuse("unavailable");
  await pass(300);
  expect(exchange.wires).toHaveLength(2);
  expect(exchange.wire.latest().request).toEqual({ sign_in: { token: "mine", bot: null } });
  expect(localStorage.getItem("bastide.token")).toBe("mine");
});

test("a banned player may watch, and neither signs in again nor becomes a guest", async () => {
  const { exchange, connection, account, refuse } = await connect({ token: "t", guests: true });
  await refuse("forbidden");
  exchange.wire.close();
  await pass(300);
  expect(connection.link.value).not.toBeNull();
  await expect(account.require()).rejects.toThrow("Forbidden");
  expect(exchange.wires.map((wire) => wire.requests().length)).toEqual([1, 0]);
});

test("a server that turns every link away is left alone", async () => {
  const { exchange, connection } = await connect();
  for (let round = 0; round < 5; round++) {
    exchange.wire.deliver({ goodbye: no("forbidden") });
    await pass(5000);
  }
  expect(exchange.wires).toHaveLength(2);
  expect(connection.givenUp.value).toBe("Forbidden.");
});
