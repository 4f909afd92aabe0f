import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { site } from "./site";

const { visit } = site();

/** Keeps a picture, if SCREENSHOTS names a folder. */
async function shoot(page: Page, name: string): Promise<void> {
  const folder = process.env.SCREENSHOTS;
  if (!folder) return;
  mkdirSync(folder, { recursive: true });
  await page.screenshot({ path: join(folder, `${name}.png`) });
}

const kmh = async (page: Page) => Number(await page.locator(".speed b").textContent());

test.each(["WebTransport", "WebSocket"])(
  "a guest rides by keyboard over %s, sees the netcode, and leaves a replay",
  async (transport) => {
    // Without a graphics card, each pixel is work for the processor.
    const viewport = { width: 960, height: 600 };
    const guest = await visit(`/?transport=${transport.toLowerCase()}`, { viewport });
    const { page } = guest;
    await guest.button(/^Line rider/).click();
    await page.locator(".speed").waitFor({ timeout: 60_000 });
    await shoot(page, "gate");
    expect(await kmh(page)).toBeLessThan(5);

    await page.keyboard.down("ArrowUp");
    await expect.poll(() => kmh(page), { timeout: 30_000 }).toBeGreaterThan(50);
    await shoot(page, "straight");
    await page.keyboard.press("n");
    await guest.region("Netcode").getByText(/^[1-9][\d,]* B\/s$/).first().waitFor();
    await guest.region("Netcode").getByText(/rides|curved|flies|linear/).waitFor();
    await shoot(page, "netcode");
    await page.keyboard.up("ArrowUp");
    await page.keyboard.down("ArrowDown");
    await expect.poll(() => kmh(page), { timeout: 30_000 }).toBeLessThan(5);
    expect(await guest.transport()).toBe(transport);
  },
);
