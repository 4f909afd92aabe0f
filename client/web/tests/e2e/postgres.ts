import { spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { resolve } from "node:path";

const KEEPER = resolve(import.meta.dirname, "../../../../tests/system/support/postgres.sh");

/** An empty Postgres of its own. */
export async function startPostgres(): Promise<{ url: string; stop(): void }> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  const keeper = spawn("sh", [KEEPER, String(port)], {
    cwd: "/",
    stdio: ["pipe", "pipe", "inherit"],
  });
  await new Promise((ready, failed) => {
    keeper.stdout.once("data", ready);
    keeper.once("exit", () => failed(new Error("the throw-away Postgres did not start")));
  });
  return { url: `postgres://postgres@127.0.0.1:${port}/postgres`, stop: () => keeper.stdin.end() };
}
