import { expect, test } from "vitest";
import { glance, rideByKeys } from "./rider";
import { site } from "./site";

const { visit } = site();

test.each(["WebTransport", "WebSocket"])(
  "a guest rides part of a lap by keyboard over %s, sees the netcode, and gets a replay",
  async (transport) => {
    // Without a graphics card, each pixel is work for the processor.
    const viewport = { width: 960, height: 600 };
    const guest = await visit(`/?transport=${transport.toLowerCase()}`, { viewport });
    const { page } = guest;
    await guest.button("Motocross").click();
    await guest.button(/^Line rider/).click();
    await page.locator(".speed").waitFor({ timeout: 60_000 });
    await guest.shoot("gate");
    expect((await glance(page)).kmh).toBeLessThan(5);

    await page.keyboard.press("n");
    await rideByKeys(page, (share) => share > 0.05 && share < 0.5);
    const netcode = guest.region("Netcode");
    await netcode
      .getByText(/^[1-9][\d,]* B\/s$/)
      .first()
      .waitFor();
    await netcode.getByText(/rides|curved|flies|linear/).waitFor();
    await guest.shoot("netcode");
    await page.keyboard.press("n");
    await rideByKeys(page, (share) => share > 0.3 && share < 0.5);
    await guest.shoot("turn");
    expect(await guest.transport()).toBe(transport);

    await guest.insist("Resign");
    await guest.region("Result").waitFor({ timeout: 120_000 });
    await page.reload();
    await expect
      .poll(async () => (await glance(page)).kmh, { timeout: 40_000 })
      .toBeGreaterThan(20);
    await guest.shoot("replay");
  },
  240_000,
);
