import { expect, test } from "vitest";
import type { MatchInfo } from "../../src/generated/protocol";
import { site } from "./site";
import { awaitTurn, confirm, playBot, playOn, position, scores, tilesLaid } from "./table";

const { host, visit } = site();

test.each(["WebTransport", "WebSocket"])(
  "a guest plays a whole game over %s, and its replay ends on the same scores",
  async (transport) => {
    const guest = await visit(`/?transport=${transport.toLowerCase()}`);
    const { page } = guest;
    await playBot(guest);
    await playOn(page);
    await guest.sees("Final scoring");
    await guest.button("To the end").click();
    await guest.region("Result").waitFor();
    expect(await guest.transport()).toBe(transport);

    const path = new URL(page.url()).pathname;
    const stored: MatchInfo = await (
      await fetch(`${host.origin}/api/matches/${path.slice(3)}`)
    ).json();
    const final = stored.seats.map(({ score }) => score);
    expect(await scores(page)).toEqual(final);

    const reader = await visit(path);
    await reader.button("To the start").click();
    expect([await tilesLaid(reader.page), await scores(reader.page)]).toEqual([1, [0, 0]]);
    // The step before the last is added up from the events alone, with no view behind it.
    await reader.button("To the end").click();
    await reader.button("One step back").click();
    expect(await scores(reader.page)).toEqual(final);
    await reader.page
      .locator(".log li", { hasText: "Easy bot" })
      .locator(".reasons")
      .first()
      .waitFor();

    await reader.button("Show the best missed move").click();
    await reader.page.locator(".missed-move").waitFor();
    await reader.page.locator(".log [aria-current=true]", { hasText: /Better by about/ }).waitFor();
    await reader.shoot("review");
    await reader.button("To the end").click();
    const odds = await reader.region("Odds of winning").locator("p").innerText();
    const ends = final[0] === final[1] ? [50, 50] : final[0] > final[1] ? [100, 0] : [0, 100];
    expect(odds.match(/\d+(?=%)/g).map(Number)).toEqual(ends);
  },
);

test("a reload and a server's crash both put the player back in their seat", async () => {
  const guest = await visit();
  const { page } = guest;
  await playBot(guest);
  await playOn(page, 3);
  await awaitTurn(page);
  const before = await position(page);

  await page.reload();
  await awaitTurn(page);
  expect(await position(page)).toEqual(before);

  guest.excused = /net::ERR_|WebTransport|WebSocket/;
  await host.crash();
  await guest.sees("No connection to the server");
  await host.start();
  await page.getByRole("alert").waitFor({ state: "detached" });
  expect(await position(page)).toEqual(before);
  await playOn(page, 2);
  await awaitTurn(page);
  expect(await tilesLaid(page)).toBe(11);
});

test("the keyboard alone makes a move, and takes one back", async () => {
  const guest = await visit();
  const { page } = guest;
  await playBot(guest);
  await page.keyboard.press("ArrowDown");
  await page.locator(".draft").waitFor();
  await page.keyboard.press("Escape");
  await page.locator(".draft").waitFor({ state: "detached" });
  for (const key of ["n", "r", "f"]) await page.keyboard.press(key);
  await page.locator(".draft .meeple").waitFor();
  await confirm(page, () => page.keyboard.press("Enter"));
  expect(await page.locator(".log li").nth(1).textContent()).toMatch(/claims a|farms a/);
});

test("on a phone one finger makes a move, and two zoom", async () => {
  const phone = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };
  const guest = await visit("/", phone);
  const { page } = guest;
  await playBot(guest);
  await page.locator(".legal").first().tap();
  await page.locator(".spot").first().tap();
  await page.locator(".draft .meeple").waitFor();
  await confirm(page, () => guest.button("Confirm").tap());
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);

  await awaitTurn(page);
  const width = async () => (await page.locator(".tiles").boundingBox())?.width ?? 0;
  const before = await width();
  const screen = await page.context().newCDPSession(page);
  for (const [type, spread] of [
    ["touchStart", 100],
    ["touchMove", 75],
    ["touchMove", 50],
  ] as const) {
    const touchPoints = [195 - spread, 195 + spread].map((x) => ({ x, y: 400 }));
    await screen.send("Input.dispatchTouchEvent", { type, touchPoints });
  }
  await expect.poll(width).toBeCloseTo(before / 2, 0);
});

test("dragging from a cell pans the board and places nothing, and the wheel zooms", async () => {
  const guest = await visit();
  const { page } = guest;
  await playBot(guest);
  const cell = page.locator(".legal").first();
  const box = async () => (await cell.boundingBox()) ?? expect.unreachable();
  const start = await box();
  await page.mouse.move(start.x + 30, start.y + 30);
  await page.mouse.down();
  await page.mouse.move(start.x + 130, start.y + 30, { steps: 4 });
  await page.mouse.up();
  expect((await box()).x).toBeCloseTo(start.x + 100, 0);
  expect(await page.locator(".draft").count()).toBe(0);
  await page.mouse.wheel(0, 400);
  await expect.poll(async () => (await box()).width).toBeCloseTo(start.width / 2, 0);
});

test("WebTransport is preferred, and WebSocket stands in when its handshake fails", async () => {
  const guest = await visit();
  expect(await guest.transport()).toBe("WebTransport");
  guest.excused = /WebTransport|QUIC/;
  await guest.page.route("/api/server", async (route) => {
    const info = await (await route.fetch()).json();
    await route.fulfill({ json: { ...info, certificate_hashes: ["00".repeat(32)] } });
  });
  await guest.open("/");
  expect(await guest.transport()).toBe("WebSocket");
});
