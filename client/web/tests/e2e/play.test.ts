import { expect, test } from "vitest";
import type { Remark } from "../../src/generated/protocol";
import { site } from "./site";
import {
  awaitTurn,
  confirm,
  playBot,
  playOn,
  position,
  scores,
  storedScores,
  tilesLaid,
} from "./table";

const { host, visit } = site();

test("a guest plays a whole game over WebTransport, and its result and replay explain it", async () => {
  const guest = await visit("/?transport=webtransport");
  const { page } = guest;
  await playBot(guest);
  const own = (await page.locator(".scoreboard .name").allTextContents()).findIndex(
    (name) => name !== "Easy bot",
  );
  // The costliest slip of the game is to be the opponent's.
  await page.route("**/review*", async (route) => {
    const remarks: Remark[] = await (await route.fetch()).json();
    for (const [move, { missed }] of remarks.entries()) {
      if (missed && move % 2 !== own) missed.points += 100;
    }
    await route.fulfill({ json: remarks });
  });
  await playOn(page, 20);
  await awaitTurn(page);
  const projected = (await page.locator(".projection strong").allTextContents()).map(Number);
  const unscored = (await scores(page)).map((score, seat) => projected[seat] - score);
  expect(Math.min(...unscored)).toBeGreaterThanOrEqual(0);
  expect(Math.max(...unscored)).toBeGreaterThan(0);
  // Whatever has a seat's colour has its number too.
  const numbers = (of: string) => page.locator(`${of} text`).allTextContents();
  expect((await numbers(".last-move")).sort()).toEqual(["1", "2"]);
  expect(await numbers(".followers")).toContain(`${own + 1}`);
  await guest.shoot("table");

  await playOn(page);
  await guest.sees("Final scoring");
  await guest.button("To the end").click();
  const result = guest.region("Result");
  await result.getByText(/^The last tile .* ends the game/).waitFor();
  expect(await guest.transport()).toBe("WebTransport");
  const final = await storedScores(host, page);
  expect(await scores(page)).toEqual(final);
  const sources = result.getByRole("table", { name: "Where the points came from" });
  const sums = await sources
    .locator("tbody tr")
    .evaluateAll((rows) =>
      rows.map((row) =>
        [...row.querySelectorAll("td")]
          .flatMap((cell) => cell.textContent.split("+"))
          .reduce((sum, points) => sum + Number(points), 0),
      ),
    );
  expect(sums).toEqual(final);
  expect(await page.locator(".projection").count()).toBe(0);

  const slip = ".log [aria-current=true]:has(.slip) .action .seat-badge";
  await guest.button("Show your best missed move").click();
  expect(await page.locator(slip).innerText()).toBe(`${own + 1}`);
  await guest.shoot("result");

  const reader = await visit(new URL(page.url()).pathname);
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

  await reader.button(/^Best missed move of .*Easy bot/).click();
  await reader.page.locator(".missed-move").waitFor();
  await reader.sees(/Easy bot missed the dashed move/);
  expect(await reader.page.locator(slip).innerText()).toBe(`${2 - own}`);
  await reader.page.locator(".log [aria-current=true]", { hasText: /Better by about/ }).waitFor();
  await reader.shoot("review");
  await reader.button("To the end").click();
  const odds = await reader.region("Odds of winning").locator("p").innerText();
  const ends = final[0] === final[1] ? [50, 50] : final[0] > final[1] ? [100, 0] : [0, 100];
  expect(odds.match(/\d+(?=%)/g).map(Number)).toEqual(ends);
});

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

test("on a phone one finger makes a move, two zoom, and a result leaves room for the moves", async () => {
  const phone = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };
  const guest = await visit("/", phone);
  const { page } = guest;
  await playBot(guest);
  await page.locator(".legal").first().tap();
  // A finger that just misses a spot still means it.
  const spot = await page.locator(".spot").first().boundingBox();
  const tile = await page.locator(".draft-frame").boundingBox();
  const inwards = spot.x < tile.x + tile.width / 2 ? spot.width + 2 : -2;
  await page.touchscreen.tap(spot.x + inwards, spot.y + spot.height / 2);
  await page.locator(".draft .meeple").waitFor();
  for (const button of await page.locator(".own-turn button, .zoom button").all()) {
    const { width, height, y } = await button.boundingBox();
    expect(Math.min(width, height)).toBeGreaterThanOrEqual(44);
    expect(y + height).toBeLessThan(844);
  }
  await guest.shoot("touch");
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
  await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });

  await guest.insist("Resign");
  await guest.region("Odds of winning").waitFor();
  expect((await page.locator(".log").boundingBox()).height).toBeGreaterThan(240);
  await guest.shoot("touch-result");
  await page.locator(".log button").first().tap();
  await expect.poll(() => tilesLaid(page)).toBe(1);
  expect((await page.locator(".stage").boundingBox()).y).toBeGreaterThan(-1);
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

test("WebSocket stands in for a WebTransport session that opens and then says nothing", async () => {
  const guest = await visit();
  await guest.page.addInitScript(() => {
    WebTransport.prototype.createBidirectionalStream = async () => ({
      readable: new ReadableStream(),
      writable: new WritableStream(),
    });
  });
  await guest.open("/");
  expect(await guest.transport()).toBe("WebSocket");
});
