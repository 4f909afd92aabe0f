import { type Browser, type BrowserContextOptions, chromium } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect } from "vitest";
import { findChromium } from "./chromium";
import { Host } from "./host";
import { Visitor } from "./visitor";

const WAIT_MS = 20_000;
/** A name for loopback that neither the browser nor the server takes for this machine. */
export const LAN_NAME = "lan.test";

/**
 * A server and a browser for the tests of one file. A test fails if any of its pages logged an
 * error, opened an alert or asked another host for anything.
 */
export function site(settings = "", loopback?: string) {
  const host = new Host(settings, loopback);
  const visitors: Visitor[] = [];
  let browser: Browser;

  beforeAll(async () => {
    [browser] = await Promise.all([
      chromium.launch({
        executablePath: findChromium(),
        args: [`--host-resolver-rules=MAP ${LAN_NAME} 127.0.0.1`],
      }),
      host.start(),
    ]);
  });
  afterEach(async () => {
    const leaving = visitors.splice(0);
    const faults = leaving.flatMap((visitor) => visitor.faults);
    await Promise.all(leaving.map(({ page }) => page.context().close()));
    expect(faults).toEqual([]);
  });
  afterAll(() => Promise.all([browser?.close(), host.stop()]));

  /** Someone new, with a browser profile of their own, connected at `path`. */
  async function visit(
    path = "/",
    options: BrowserContextOptions = {},
    by = browser,
  ): Promise<Visitor> {
    const context = await by.newContext({
      baseURL: host.origin,
      viewport: { width: 1280, height: 800 },
      reducedMotion: "reduce",
      ...options,
    });
    context.setDefaultTimeout(WAIT_MS);
    const visitor = new Visitor(await context.newPage(), options.baseURL ?? host.origin);
    visitors.push(visitor);
    await visitor.open(path);
    return visitor;
  }

  return { host, visit };
}
