import { afterEach, beforeEach, expect, test, vi } from "vitest";
import type { PlayerKind, Reason, Reply, Request } from "../../src/generated/protocol";
import { Connection } from "../../src/net/connection";
import { Account } from "../../src/state/account";
import { Revocations } from "../../src/state/revocations";
import { stubStorage } from "./storage";
import { Wire } from "./wire";

/** A server's accounts, behind any number of wires. */
class Server {
  readonly tokens = new Map<string, PlayerKind>();
  readonly heard: Request[] = [];
  online = true;
  takenNames = 0;
  private readonly wires: Wire[] = [];

  async dial(safe: boolean): Promise<Wire> {
    if (!this.online) throw new Error("offline");
    const [wire, session] = [new Wire(), { token: "", safe }];
    wire.send = (text) => {
      const { id, request } = JSON.parse(text).request ?? {};
      if (!request) return;
      this.heard.push(request);
      const answer = this.answer(request, session);
      setTimeout(() => {
        if (answer === "done" || typeof answer === "object") {
          wire.deliver({ reply: { id, reply: answer } });
        } else {
          const rejection = { reason: answer, message: answer, retry_after_ms: null };
          wire.deliver({ rejected: { id, rejection } });
        }
      }, 10);
    };
    this.wires.push(wire);
    return wire;
  }

  cut(): void {
    this.online = false;
    for (const wire of this.wires) wire.close();
  }

  private answer(request: Request, session: { token: string; safe: boolean }): Reply | Reason {
    if (request === "log_out") this.tokens.delete(session.token);
    if (typeof request === "string") return "done";
    if ("sign_up" in request && this.takenNames-- > 0) return "taken";
    const token = "sign_in" in request ? request.sign_in.token : `token-${this.heard.length}`;
    if (!("sign_in" in request)) this.tokens.set(token, "sign_up" in request ? "guest" : "member");
    const kind = this.tokens.get(token);
    if (!kind) return "bad_credentials";
    if (kind === "member" && !session.safe) return "forbidden";
    session.token = token;
    return { signed_in: { player: { id: 1, name: token, kind }, token, admin: false } };
  }
}

let server: Server;
let storage: Map<string, string>;
const settle = (ms = 100) => vi.advanceTimersByTimeAsync(ms);

beforeEach(() => {
  [server, storage] = [new Server(), stubStorage()];
  vi.useFakeTimers().stubGlobal("addEventListener", () => {});
});
afterEach(() => void vi.clearAllTimers());

/** Loads the page, in place of any earlier one. */
async function load(safe: boolean) {
  vi.clearAllTimers();
  server.heard.length = 0;
  const dial = () => server.dial(safe);
  const connection = new Connection(dial, () => safe);
  const revocations = new Revocations(connection, dial);
  const account = new Account(connection, revocations, () => true);
  revocations.start();
  connection.run(account);
  await settle();
  return { account, revocations };
}

function leftByAnEarlierRelease(kind: PlayerKind): void {
  server.tokens.set("old", kind);
  storage.set("bastide.token", "old");
}

const oldTokenWasSent = () => JSON.stringify(server.heard).includes('"old"');

test("a token of unknown kind takes an unsafe way only once it is said to be a guest's", async () => {
  leftByAnEarlierRelease("guest");
  const { account } = await load(false);
  expect([account.inDoubt.value, account.bearer(), oldTokenWasSent()]).toEqual([true, null, false]);
  account.identify("guest");
  await settle();
  expect(account.bearer()).toBe("old");
  expect((await load(false)).account.bearer()).toBe("old");
});

test("a member plays as a guest on an unsafe way, and is a member again on a safe one", async () => {
  leftByAnEarlierRelease("member");
  const { account } = await load(false);
  account.identify("member");
  await settle();
  expect([account.player.value?.kind, oldTokenWasSent()]).toEqual(["guest", false]);
  expect((await load(false)).account.bearer()).toBe(account.bearer());
  expect((await load(true)).account.bearer()).toBe("old");
});

test("a member's token that was taken for a guest's is not sent again", async () => {
  leftByAnEarlierRelease("member");
  const { account } = await load(false);
  account.identify("guest");
  await settle();
  expect(account.inDoubt.value).toBe(true);
  await load(false);
  expect(oldTokenWasSent()).toBe(false);
});

test("no password takes an unsafe way", async () => {
  const { account } = await load(false);
  await expect(account.logIn("name", "secret")).rejects.toThrow("not private");
  await expect(account.register("name", "secret")).rejects.toThrow("not private");
  expect(JSON.stringify(server.heard)).not.toContain("secret");
});

test("a guest whose first name is a member's gets another", async () => {
  server.takenNames = 2;
  expect((await load(true)).account.player.value?.kind).toBe("guest");
});

test("logging out offline signs out at once, and a later page revokes the token", async () => {
  leftByAnEarlierRelease("member");
  const { account, revocations } = await load(true);
  server.cut();
  await settle();
  account.logOut();
  expect([account.player.value, revocations.pending.value]).toEqual([null, ["old"]]);

  await settle();
  server.online = true;
  await load(false);
  expect(oldTokenWasSent()).toBe(false);
  const later = await load(true);
  expect(server.tokens.has("old")).toBe(false);
  expect(later.account.player.value?.kind).toBe("guest");
  expect([...storage.values()]).not.toContain("old");
});

test("logging out while a sign-in is on its way is not undone by the reply", async () => {
  leftByAnEarlierRelease("member");
  const { account } = await load(true);
  server.cut();
  server.heard.length = 0;
  server.online = true;
  while (!oldTokenWasSent()) await settle(1);
  account.logOut();
  await settle(20);
  expect(account.player.value).toBeNull();
  await settle(2000);
  expect([account.player.value?.kind, server.tokens.has("old")]).toEqual(["guest", false]);
});

test("logging in over a member's session revokes it", async () => {
  leftByAnEarlierRelease("member");
  const { account } = await load(true);
  await Promise.all([account.logIn("other", "secret"), settle()]);
  expect([...server.tokens.keys()]).toEqual([account.bearer()]);
});

test("a guest who logs in is that guest again after logging out", async () => {
  leftByAnEarlierRelease("guest");
  const { account } = await load(true);
  await Promise.all([account.logIn("member", "secret"), settle()]);
  expect(account.player.value?.kind).toBe("member");
  account.logOut();
  await settle();
  expect([account.bearer(), ...server.tokens.keys()]).toEqual(["old", "old"]);
});
