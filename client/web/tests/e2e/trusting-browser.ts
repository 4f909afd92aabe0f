// A Chromium that takes a test's own authority, at a domain that leads to loopback.
import { createHash, X509Certificate } from "node:crypto";
import { chromium } from "playwright-core";
import { expect, onTestFinished } from "vitest";
import { findChromium } from "./chromium";
import { Visitor } from "./visitor";

/** No DNS has it, so bots use the certificate's other name, `localhost`. */
export const DOMAIN = "play.test";

const COUNT_DIALS = `
  dialled = [];
  for (const name of ["WebTransport", "WebSocket"]) {
    const construct = (target, words) => (dialled.push(name), new target(...words));
    window[name] = new Proxy(window[name], { construct });
  }`;

/** It trusts the chains that have the key of `issuer`, a certificate in PEM. */
export async function startBrowser(port: number, issuer: string) {
  const key = new X509Certificate(issuer).publicKey.export({ type: "spki", format: "der" });
  const browser = await chromium.launch({
    executablePath: findChromium(),
    args: [
      `--host-resolver-rules=MAP ${DOMAIN} 127.0.0.1`,
      `--ignore-certificate-errors-spki-list=${createHash("sha256").update(key).digest("base64")}`,
      // Without it, WebTransport takes only the authorities that Chromium comes with.
      "--webtransport-developer-mode",
    ],
  });
  const baseURL = `https://${DOMAIN}:${port}`;

  /** The test fails if the page logs an error that is not `excused`. */
  async function visit(path: string, excused: RegExp | null = null): Promise<Visitor> {
    const page = await browser.newPage({ baseURL, reducedMotion: "reduce" });
    const visitor = Object.assign(new Visitor(page, baseURL), { excused });
    onTestFinished(async () => {
      const faults = [...visitor.faults];
      await page.close();
      expect(faults).toEqual([]);
    });
    await page.addInitScript(COUNT_DIALS);
    await visitor.open(path);
    return visitor;
  }

  return { visit, close: () => browser.close() };
}

export type TrustingBrowser = Awaited<ReturnType<typeof startBrowser>>;

/** The transport of each connection that the page has tried to open. */
export function dialled({ page }: Visitor): Promise<string[]> {
  return page.evaluate("dialled");
}

/** From the lobby, challenges a bot that is not the host's. */
export async function challenge(guest: Visitor, bot: string, game: string): Promise<void> {
  await guest.region("Bots online").getByRole("link", { name: bot }).click();
  await guest.button(`Challenge at ${game}`).click();
}
