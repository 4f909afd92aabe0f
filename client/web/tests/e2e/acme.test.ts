import { once } from "node:events";
import { connect } from "node:tls";
import { beforeEach, expect, onTestFinished, test } from "vitest";
import { type Pebble, startPebble } from "./pebble";
import { startPostgres } from "./postgres";
import { freePort, type Program, Programs } from "./programs";
import { awaitTurn, playOn, tilesLaid } from "./table";
import { challenge, DOMAIN, dialled, startBrowser } from "./trusting-browser";

/** A renewal is due after two thirds of it, and has the last third to succeed in. */
const SHORT_LIFE_S = 24;
const LONG_LIFE_S = 90 * 86_400;
const SHOWING = /showing a certificate/;
const RANDOM: [string, string] = ["carcassonne", "random"];

let programs: Programs;
beforeEach(() => {
  programs = new Programs();
  // Unlike `afterEach`, this waits for the pages, which would complain of a server that has gone.
  onTestFinished(() => programs.stop());
});

async function serve(pebble: Pebble, port: number, ...flags: string[]): Promise<Program> {
  const config = programs.write("bastide.toml", `house_bots = 0\n${pebble.settings}`);
  const place = ["--domain", DOMAIN, "--domain", "localhost", "--listen", `127.0.0.1:${port}`];
  const server = programs.bastide(`node ${port}`, "serve", "--config", config, ...place, ...flags);
  await server.logs(/ready; open/);
  return server;
}

/** The serial number of the certificate on HTTPS, which must be valid for the domain. */
async function shown(pebble: Pebble, port: number): Promise<string> {
  const socket = connect({ host: "127.0.0.1", port, servername: DOMAIN, ca: pebble.root });
  await once(socket, "secureConnect");
  const { serialNumber } = socket.getPeerCertificate();
  socket.destroy();
  return serialNumber;
}

test("a renewal in mid-match drops no browser and no bot, and locks none out", async () => {
  const port = await freePort();
  const pebble = await startPebble(programs, port, SHORT_LIFE_S);
  const { visit, close } = await startBrowser(port, pebble.intermediate);
  onTestFinished(close);
  const server = await serve(pebble, port);
  const [, fingerprint] = await server.logs(/by its fingerprint (\w+)/);
  await server.logs(SHOWING);

  const [quic, wss] = [`localhost:${port}`, `wss://localhost:${port}`];
  const sitDown = async (transport: string, name: string, address: string) => {
    const bot = await programs.bot(name, RANDOM, "--server", address, "--authority");
    const guest = await visit(`/?transport=${transport.toLowerCase()}`);
    await challenge(guest, name, "Carcassonne");
    await playOn(guest.page, 1);
    await awaitTurn(guest.page);
    return { transport, bot, guest, laid: await tilesLaid(guest.page) };
  };
  const tables = await Promise.all([
    sitDown("WebTransport", "Quick", quic),
    sitDown("WebSocket", "Socket", wss),
  ]);

  const before = await shown(pebble, port);
  await expect.poll(() => shown(pebble, port), { timeout: 60_000, interval: 250 }).not.toBe(before);

  for (const { transport, bot, guest, laid } of tables) {
    await playOn(guest.page, 2);
    await awaitTurn(guest.page);
    expect(await tilesLaid(guest.page)).toBe(laid + 4);
    expect(await dialled(guest)).toEqual([transport]);
    expect(bot.log).not.toMatch(/connecting again|is a WebSocket/);
  }

  const newcomers = await Promise.all([
    programs.bot("By name", RANDOM, "--server", quic, "--authority"),
    programs.bot("By key", RANDOM, "--server", quic, "--fingerprint", fingerprint),
    programs.bot("By key over TCP", RANDOM, "--server", wss, "--fingerprint", fingerprint),
  ]);
  for (const bot of newcomers) expect(bot.log).not.toContain("is a WebSocket");
  const late = await visit("/?transport=webtransport");
  const info = await late.page.evaluate(async () => (await fetch("/api/server")).json());
  // With no hash to pin, it can only have taken the authority's certificate.
  expect([await late.transport(), info.certificate_hashes]).toEqual(["WebTransport", []]);
  expect(server.log).not.toContain("ERROR");
});

test("a restart shows the certificate from before, and orders none", async () => {
  const port = await freePort();
  const pebble = await startPebble(programs, port, LONG_LIFE_S);
  const first = await serve(pebble, port);
  await first.logs(SHOWING);
  const certificate = await shown(pebble, port);
  await first.stop();

  const second = await serve(pebble, port);
  expect(await shown(pebble, port)).toBe(certificate);
  await programs.bot("Later", RANDOM, "--server", `localhost:${port}`, "--authority");
  await second.stop();
  expect(second.log).not.toContain("ordering");
  expect(pebble.orders()).toBe(1);
});

test("one node orders, another answers the challenge, and both show the certificate", async () => {
  const postgres = await startPostgres();
  onTestFinished(() => programs.stop().finally(postgres.stop));
  const [hidden, called] = [await freePort(), await freePort()];
  const pebble = await startPebble(programs, called, LONG_LIFE_S);
  const cluster = ["--database", postgres.url];
  // The first node's order waits until the second is there to be called.
  pebble.program.signal("SIGSTOP");
  const orderer = await serve(pebble, hidden, ...cluster);
  await orderer.logs(/ordering a certificate/);
  const answerer = await serve(pebble, called, ...cluster);
  pebble.program.signal("SIGCONT");

  await Promise.all([orderer.logs(SHOWING), answerer.logs(SHOWING)]);
  expect(await shown(pebble, hidden)).toBe(await shown(pebble, called));
  for (const port of [hidden, called]) {
    const bot = await programs.bot(
      `At ${port}`,
      RANDOM,
      "--server",
      `localhost:${port}`,
      "--authority",
    );
    expect(bot.log).not.toContain("is a WebSocket");
  }
  expect(answerer.log).not.toContain("ordering");
  expect(pebble.orders()).toBe(1);
});
