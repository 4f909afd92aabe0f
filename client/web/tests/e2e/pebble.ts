// Let's Encrypt's test authority on loopback, with a DNS in which every name is 127.0.0.1.
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { get } from "node:https";
import { text } from "node:stream/consumers";
import { vi } from "vitest";
import { freePort, type Programs } from "./programs";

/** It checks each challenge by TLS-ALPN-01 at `tlsPort`, and its certificates last `lifeS`. */
export async function startPebble(programs: Programs, tlsPort: number, lifeS: number) {
  const address = async () => `127.0.0.1:${await freePort()}`;
  const [dns, port, management] = [await address(), await freePort(), await freePort()];
  const unused = ["-http01=", "-https01=", "-tlsalpn01=", "-defaultIPv6="];
  const flags = ["-dns01", dns, "-management", await address(), ...unused];
  await programs.start("pebble-challtestsrv", flags).logs(/Starting challenge servers/);

  const { certificate, key } = programs.selfSigned("localhost");
  const pebble = {
    listenAddress: `127.0.0.1:${port}`,
    managementListenAddress: `127.0.0.1:${management}`,
    certificate,
    privateKey: key,
    tlsPort,
    certificateValidityPeriod: lifeS,
  };
  const config = programs.write("pebble.json", JSON.stringify({ pebble }));
  // Left alone, it waits, refuses good nonces and skips challenges, all at random.
  const variables = { PEBBLE_VA_NOSLEEP: "1", PEBBLE_WFE_NONCEREJECT: "0", PEBBLE_AUTHZREUSE: "0" };
  const program = programs.start("pebble", ["-config", config, "-dnsserver", dns], variables);
  await program.logs(/ACME directory available/);

  const own = readFileSync(certificate, "utf8");
  // It logs that it listens before it does.
  const read = (url: string) =>
    vi.waitFor(async () => text((await once(get(url, { ca: own }), "response"))[0]), 20_000);
  const directory = `https://localhost:${port}/dir`;
  const [root, intermediate] = await Promise.all([
    read(`https://localhost:${management}/roots/0`),
    read(`https://localhost:${management}/intermediates/0`),
    read(directory),
  ]);
  writeFileSync(programs.roots, own + root);
  return {
    program,
    root,
    intermediate,
    /** The settings by which a server orders here. */
    settings: `[acme]\ndirectory = "${directory}"`,
    orders: () => program.log.match(/Added order/g)?.length ?? 0,
  };
}

export type Pebble = Awaited<ReturnType<typeof startPebble>>;
