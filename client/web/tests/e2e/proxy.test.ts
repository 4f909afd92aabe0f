import { readFileSync } from "node:fs";
import { type IncomingMessage, request as plainRequest } from "node:http";
import { type RequestOptions, request } from "node:https";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { startNginx } from "./nginx";
import { freePort, Programs } from "./programs";
import { glance } from "./rider";
import { awaitTurn, playOn, tilesLaid } from "./table";
import { challenge, DOMAIN, dialled, startBrowser, type TrustingBrowser } from "./trusting-browser";

const [CONNECTIONS, SIGN_UPS] = [10, 20];
const PASSWORD = "walls and meadows";
const FALLBACK = "cannot be used over UDP, so this connection is a WebSocket";
const PATIENT = { timeout: 60_000 };

const [http, https, direct] = [await freePort(), await freePort(), await freePort()];
const origin = `https://${DOMAIN}:${https}`;
const [BY_HTTPS, BY_WSS] = ["https", "wss"].map((it) => [
  "--authority",
  "--server",
  `${it}://localhost:${https}`,
]);
const SETTINGS = `
  listen = "127.0.0.1:${direct}"
  origins = ["${origin}"]
  trusted_proxies = ["127.0.0.1"]
  house_bots = 0
  [limits]
  connections_per_address = ${CONNECTIONS}
  sign_ups_per_minute = ${SIGN_UPS}`;

const programs = new Programs();
let browser: TrustingBrowser;
beforeAll(async () => {
  const server = programs.bastide(
    "server",
    "serve",
    "--config",
    programs.write("bastide.toml", SETTINGS),
  );
  await startNginx(programs, DOMAIN, { http, https, server: direct });
  browser = await startBrowser(https, readFileSync(programs.roots, "utf8"));
  await server.logs(/ready; open/);
});
afterAll(() => Promise.all([browser?.close(), programs.stop()]));

/** Sends a request from the address `from`. A WebSocket that opens stays so until the test ends. */
function ask(port: number, from: string, options: RequestOptions, body = "") {
  const [send, ca] = [port === https ? request : plainRequest, readFileSync(programs.roots)];
  const route = { host: "127.0.0.1", port, localAddress: from, servername: DOMAIN, agent: false };
  return new Promise<IncomingMessage>((answered, failed) => {
    const asked = send({ ...route, ca, ...options }, (answer) => answered(answer.resume()));
    onTestFinished(() => void asked.socket?.destroy());
    asked.on("upgrade", answered).on("error", failed).end(body);
  });
}

type Attempt = (port: number, from: string, headers?: object) => Promise<IncomingMessage>;

const openSocket: Attempt = (port, from, more) => {
  const key = { "sec-websocket-version": 13, "sec-websocket-key": btoa("sixteen letters.") };
  const headers = { connection: "upgrade", upgrade: "websocket", ...key, ...more };
  return ask(port, from, { path: "/ws", headers });
};

/** It counts as a sign-up, even where there is no provider. */
const startSignIn: Attempt = (port, from, more) => {
  const options = { method: "POST", path: "/api/oidc/start", headers: { ...more } };
  return ask(port, from, options, JSON.stringify({ origin }));
};

test("a browser and a bot find UDP closed, and play a board game over WebSockets", async () => {
  const [bot, guest] = await Promise.all([
    programs.bot("Mason", ["carcassonne", "random"], ...BY_HTTPS),
    browser.visit("/", /WebTransport|ERR_QUIC|ERR_CONNECTION_REFUSED/),
  ]);
  expect(await dialled(guest)).toEqual(["WebTransport", "WebSocket"]);
  expect(bot.log).toContain(FALLBACK);

  await challenge(guest, "Mason", "Carcassonne");
  await playOn(guest.page, 3);
  await awaitTurn(guest.page);
  expect(await tilesLaid(guest.page)).toBeGreaterThanOrEqual(7);
  await guest.insist("Resign");
  await guest.sees("Mason wins");
  await bot.stop();
});

test("a browser races a bot that is at wss://", async () => {
  const [bot, guest] = await Promise.all([
    programs.bot("Racer", ["motocross", "line"], ...BY_WSS),
    browser.visit("/?transport=websocket"),
  ]);
  const { page } = guest;
  await guest.button("Motocross").click();
  await challenge(guest, "Racer", "Motocross");
  await page.locator(".neighbours", { hasText: /^Ahead\d{2,} m/ }).waitFor(PATIENT);
  await page.keyboard.down("ArrowUp");
  await expect.poll(async () => (await glance(page)).kmh, PATIENT).toBeGreaterThan(20);
  await guest.insist("Resign");
  await bot.stop();
});

test("bots play a board game and a race to the end", async () => {
  const play = async (game: string, ...words: string[]) => {
    const log = await programs.bastide(game, "match", game, "--json", ...words).succeeds();
    return { log, ...JSON.parse(String(/^\{.*/m.exec(log))) };
  };
  const [board, race] = await Promise.all([
    play("carcassonne", "--bots", "random,random", ...BY_WSS),
    play("motocross", "--bots", "line", "--set", "laps=1", "--fast", ...BY_HTTPS),
  ]);
  expect(board).toMatchObject({ counted: true, seats: [{ lost_turns: 0 }, { lost_turns: 0 }] });
  expect(race).toMatchObject({ counted: true, seats: [{ laps_ms: [expect.any(Number)] }] });
  expect(race.log).toContain(FALLBACK);
});

test("a member logs in, though the server itself is asked in plain HTTP", async () => {
  const member = await browser.visit("/?transport=websocket");
  await member.register("Member", PASSWORD);
  await member.button("Log out").click();
  await member.submit("Log in", { name: "Member", password: PASSWORD });
  await member.ownName.getByText("Member").waitFor();
});

test("plain HTTP leads to HTTPS, and the metrics are not for visitors", async () => {
  const moved = await ask(http, "127.0.0.2", { path: "/m/1?a=b", headers: { host: DOMAIN } });
  expect(moved.headers.location).toBe(`https://${DOMAIN}/m/1?a=b`);
  const metrics = await ask(https, "127.0.0.1", { path: "/metrics" });
  expect(metrics.statusCode).toBe(403);
});

test.each([
  ["connections through nginx", 1, openSocket, CONNECTIONS, https],
  ["connections straight to the server", 2, openSocket, CONNECTIONS, direct],
  ["sign-ups through nginx", 3, startSignIn, SIGN_UPS, https],
])("%s count for each visitor apart, whatever they claim", async (_, net, attempt, limit, port) => {
  const [greedy, neighbour, forger] = [1, 2, 3].map((last) => `127.0.${net}.${last}`);
  const isRefused = async (from: string, claimed?: string) => {
    const headers = claimed ? { "x-forwarded-for": claimed, "x-forwarded-proto": "https" } : {};
    return (await attempt(port, from, headers)).statusCode === 429;
  };
  /** A rate's allowance grows back meanwhile, so a few more than the limit may pass. */
  const exhaust = async (from: string, claim: (tried: number) => string | undefined) => {
    let tried = 0;
    while (tried < 2 * limit && !(await isRefused(from, claim(tried)))) tried++;
    expect(tried).toBeGreaterThanOrEqual(limit);
    expect(tried).toBeLessThan(2 * limit);
  };
  await exhaust(greedy, () => undefined);
  // Naming someone who is at the limit does not count against them, and naming others buys nothing.
  await exhaust(neighbour, () => greedy);
  await exhaust(forger, (tried) => `198.51.100.${tried}`);
});
