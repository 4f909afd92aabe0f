import type { Browser, Locator } from "playwright-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import { launchFirefox } from "./firefox";
import { glance, rideByKeys } from "./rider";
import { site } from "./site";
import { awaitTurn, confirm, playOn, position } from "./table";

const { visit } = site();
/** Without a graphics card, each pixel is work for the processor. */
const viewport = { width: 960, height: 600 };
const PATIENCE = { timeout: 60_000 };

let firefox: Browser;
beforeAll(async () => {
  firefox = await launchFirefox();
}, 60_000);
afterAll(() => firefox?.close());

/** A canvas's colours on a coarse grid. WebGL's can be read only in the frame that drew them. */
function sample(picture: Locator): Promise<number[]> {
  return picture.evaluate(async (canvas: HTMLCanvasElement) => {
    await new Promise(requestAnimationFrame);
    const pen = new OffscreenCanvas(32, 32).getContext("2d");
    pen.drawImage(canvas, 0, 0, 32, 32);
    return [...new Uint32Array(pen.getImageData(0, 0, 32, 32).data.buffer)];
  });
}

/** Waits until `picture` shows something, and then until a fifth of it has changed. */
async function seeMoving(picture: Locator): Promise<void> {
  let first: number[] = [];
  const colours = async () => {
    first = await sample(picture);
    return new Set(first).size;
  };
  await expect.poll(colours, PATIENCE).toBeGreaterThan(20);
  const changed = async () => {
    const now = await sample(picture);
    return new Set(now).size > 20
      ? now.filter((it, at) => it !== first[at]).length / now.length
      : 0;
  };
  await expect.poll(changed, PATIENCE).toBeGreaterThan(0.2);
}

test("Firefox and Chromium go from a friend's link through moves and chat to a rematch", async () => {
  const [fox, friend] = await Promise.all([visit("/", {}, firefox), visit()]);
  expect(await fox.page.evaluate(() => navigator.userAgent)).toContain("Firefox/");
  await fox.button(/^Play a friend/).click();
  await friend.open(await fox.page.getByLabel("Invitation link").inputValue());
  await friend.button("Take a seat").click();

  const byMouseAndKeys = async () => {
    await playOn(fox.page, 2);
    await awaitTurn(fox.page);
    for (const key of ["n", "r", "f"]) await fox.page.keyboard.press(key);
    await confirm(fox.page, () => fox.page.keyboard.press("Enter"));
  };
  await Promise.all([byMouseAndKeys(), playOn(friend.page, 3)]);
  for (const { page } of [fox, friend]) await page.locator(".tiles > g").nth(6).waitFor();
  const [seen, expected] = [await position(fox.page), await position(friend.page)];
  expect([seen.held, seen.scores, seen.log]).toEqual([
    expected.held,
    expected.scores,
    expected.log,
  ]);

  for (const { page } of [fox, friend]) await page.getByRole("tab", { name: "Chat" }).click();
  await fox.submit("Send", { text: "Good game 🦊" });
  await friend.sees("Good game 🦊");
  await friend.submit("Send", { text: "One more?" });
  await fox.sees("One more?");

  const played = fox.page.url();
  await fox.insist("Resign");
  await friend.sees("You win");
  await friend.button("Rematch").click();
  await fox.button("Accept the rematch").click();
  for (const player of [fox, friend]) await player.button("Resign").waitFor();
  expect(fox.page.url()).not.toBe(played);
  expect(friend.page.url()).toBe(fox.page.url());
});

test("Firefox draws a race in both views, and rides by keys over WebTransport", async () => {
  const fox = await visit("/?transport=webtransport", { viewport }, firefox);
  await fox.button("Motocross").click();
  await fox.button(/^Line rider/).click();
  await fox.page.locator(".speed").waitFor(PATIENCE);
  let seen = false;
  const watch = async () => {
    await expect.poll(async () => (await glance(fox.page)).kmh, PATIENCE).toBeGreaterThan(15);
    await seeMoving(fox.page.getByRole("img", { name: "The race", exact: true }));
    await fox.button("3D").click();
    await seeMoving(fox.page.getByRole("img", { name: "The race in 3D" }));
  };
  await Promise.all([
    rideByKeys(fox.page, () => seen),
    watch().finally(() => {
      seen = true;
    }),
  ]);
  expect(await fox.transport()).toBe("WebTransport");
  await fox.insist("Resign");
});

test("Firefox draws the city, and runs through it over WebSocket", async () => {
  const fox = await visit("/?transport=websocket", { viewport }, firefox);
  await fox.button("Urban agents").click();
  await fox.button(/^Enter the city/).click();
  const stamina = fox.page.getByLabel("Stamina");
  await stamina.waitFor(PATIENCE);
  const city = fox.page.getByRole("img", { name: "The city", exact: true });
  const run = async () => {
    await fox.button("Run").click();
    await fox.page
      .getByRole("img", { name: "The whole city" })
      .click({ position: { x: 20, y: 20 } });
    await expect.poll(() => stamina.getAttribute("value").then(Number), PATIENCE).toBeLessThan(90);
  };
  await Promise.all([seeMoving(city), run()]);
});
