import { expect, test } from "vitest";
import { glance, rideByKeys } from "./rider";
import { site } from "./site";
import { awaitTurn, playBot, playOn, position, tilesLaid } from "./table";

const { host, visit: visitCalmly } = site();
const PATIENT = { timeout: 40_000 };

async function visit() {
  const guest = await visitCalmly("/", { viewport: { width: 960, height: 600 } });
  guest.excused = /net::ERR_|WebTransport|WebSocket/;
  return guest;
}

async function restore(backup: string): Promise<void> {
  await host.restore(backup);
  await host.start();
}

test("a table goes back to the backup's position and chat, and plays on", async () => {
  const guest = await visit();
  const { page } = guest;
  await playBot(guest);
  await playOn(page, 1);
  await awaitTurn(page);
  const [saved, backup] = [await position(page), await host.backUp()];
  await playOn(page, 3);
  await page.getByRole("tab", { name: "Chat" }).click();
  await guest.submit("Send", { text: "said after the backup" });
  await guest.sees("said after the backup");
  await guest.insist("Resign");
  await guest.region("Result").waitFor();

  await restore(backup);
  await expect.poll(() => tilesLaid(page), PATIENT).toBe(3);
  await awaitTurn(page);
  expect(await position(page)).toEqual(saved);
  await page.getByRole("tab", { name: "Chat" }).click();
  await guest.sees("Nobody has said anything yet.");
  await playOn(page, 2);
  await expect.poll(() => tilesLaid(page), PATIENT).toBe(7);
});

test("a page whose match and account are younger than the backup says so", async () => {
  const backup = await host.backUp();
  const guest = await visit();
  await playBot(guest);
  await restore(backup);
  await guest.sees("This match cannot be shown");
  await guest.sees("the server no longer knows this browser");
  await guest.link("To the lobby").click();
  await playBot(guest);
  expect(await tilesLaid(guest.page)).toBe(1);
});

test("a race that the page saw end is ridden again", async () => {
  const guest = await visit();
  await guest.button("Motocross").click();
  await guest.button(/^Practise/).click();
  await guest.page.locator(".speed").waitFor({ timeout: 60_000 });
  const backup = await host.backUp();
  await guest.insist("Resign");
  await guest.region("Result").waitFor();

  await restore(backup);
  await guest.button("Resign").waitFor(PATIENT);
  await guest.page.locator(".speed").waitFor({ timeout: 60_000 });
  await rideByKeys(guest.page, (share) => share > 0.03 && share < 0.5);
  expect((await glance(guest.page)).kmh).toBeGreaterThan(5);
  await guest.insist("Resign");
}, 180_000);

test("a squad that had given up is led again", async () => {
  const guest = await visit();
  const stamina = guest.page.getByLabel("Stamina");
  await guest.button("Urban agents").click();
  await guest.button(/^Lead Blue/).click();
  await stamina.waitFor({ timeout: 60_000 });
  const backup = await host.backUp();
  await guest.insist("Resign");
  await guest.region("Result").waitFor();

  await restore(backup);
  await guest.page.getByText("Click where to go").waitFor(PATIENT);
  await guest.button("Run").click();
  await guest.page.getByRole("img", { name: "The whole city" }).click();
  await expect.poll(() => stamina.getAttribute("value").then(Number), PATIENT).toBeLessThan(90);
}, 180_000);
