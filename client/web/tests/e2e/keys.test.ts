import { expect, test } from "vitest";
import { glance } from "./rider";
import { site } from "./site";
import { playBot } from "./table";
import type { Visitor } from "./visitor";

const { visit } = site();

/** Presses the key at the place `code`, on a layout where it types `key`. */
async function press({ page }: Visitor, code: string, key: string): Promise<void> {
  const session = await page.context().newCDPSession(page);
  for (const type of ["keyDown", "keyUp"] as const)
    await session.send("Input.dispatchKeyEvent", { type, code, key });
}

/** Has the browser tell of this layout, or with `null` of none. */
async function tellLayout({ page }: Visitor, layout: Record<string, string> | null): Promise<void> {
  await page.evaluate((layout) => {
    const value = layout && { getLayoutMap: async () => new Map(Object.entries(layout)) };
    Object.defineProperty(navigator, "keyboard", { value });
  }, layout);
}

test("on Colemak the key that types R only walks, and the hints name the keys", async () => {
  const guest = await visit();
  await tellLayout(guest, null);
  await guest.button("Urban agents").click();
  await guest.button(/^Enter the city/).click();
  await guest.page.getByLabel("Stamina").waitFor({ timeout: 60_000 });
  await guest.sees("W A S D");
  const run = guest.button("Run");

  await press(guest, "KeyS", "r");
  await guest.page.getByText("How to play").click();
  await guest.sees("W A R S");
  expect(await run.locator("kbd").innerText()).toBe("P");
  expect(await run.getAttribute("aria-pressed")).toBe("false");
  await press(guest, "KeyR", "p");
  await expect.poll(() => run.getAttribute("aria-pressed")).toBe("true");
  await guest.shoot("keys-city");
});

test("a Russian keyboard chooses a cell in Carcassonne", async () => {
  const guest = await visit();
  await playBot(guest);
  await press(guest, "KeyN", "т");
  await guest.button("Confirm").waitFor();
});

test("a rider sees the keys of AZERTY, and is told of an unmapped pad that then rides", async () => {
  const guest = await visit("/", { viewport: { width: 960, height: 600 } });
  const { page } = guest;
  const holdFirstButton = (value: number) =>
    page.evaluate((value) => {
      const [id, axes] = ["USB Joystick (Vendor: 0079 Product: 0006)", [0, 0, -1, -1]];
      const pad = { id, index: 0, mapping: "", axes, buttons: [{ value }, { value: 0 }] };
      navigator.getGamepads = () => [null, pad as unknown as Gamepad];
    }, value);
  await tellLayout(guest, { KeyQ: "a", KeyW: "z", KeyA: "q" });
  await guest.button("Motocross").click();
  await guest.button(/^Line rider/).click();
  await page.locator(".speed").waitFor({ timeout: 60_000 });

  await holdFirstButton(0);
  await page.getByRole("status").getByText("USB Joystick has no standard layout").waitFor();
  await guest.shoot("keys-gate");
  await holdFirstButton(1);
  await expect.poll(async () => (await glance(page)).kmh, { timeout: 40_000 }).toBeGreaterThan(15);
  await page.getByText("Controls", { exact: true }).click();
  await guest.sees("← → Q D");
  await guest.shoot("keys-controls");
}, 240_000);
