import type { Page } from "playwright-core";
import type { MatchInfo } from "../../src/generated/protocol";
import type { Host } from "./host";
import type { Visitor } from "./visitor";

/** Starts a match against the weakest house bot from the lobby, and waits for the first turn. */
export async function playBot(visitor: Visitor): Promise<void> {
  await visitor.button(/^Easy bot/).click();
  await awaitTurn(visitor.page);
}

/** Waits until the page may move, or else the game is over, and says whether it may move. */
export async function awaitTurn(page: Page): Promise<boolean> {
  const next = page.locator(".legal, .scrubber").first();
  await next.waitFor();
  return (await page.locator(".legal").count()) > 0;
}

/** Makes one move with the mouse. `choice` varies the cell, the rotation and the follower. */
export async function clickMove(page: Page, choice: number): Promise<void> {
  const cells = page.locator(".legal");
  await cells.nth((choice * 7) % (await cells.count())).click();
  const rotate = page.locator("button.held:enabled");
  if (choice % 3 === 0 && (await rotate.count()) > 0) await rotate.click();
  const spots = page.locator(".spot");
  if (choice % 2 === 0 && (await spots.count()) > 0) await spots.first().click();
  await confirm(page, () => page.locator(".verdict .primary").click());
}

/** Sends the draft by `press`, and waits until the server has taken it. */
export async function confirm(page: Page, press: () => Promise<void>): Promise<void> {
  const laid = await tilesLaid(page);
  await press();
  await page.locator(".tiles > g").nth(laid).waitFor();
}

/** Plays until the game is over, or for so many turns. */
export async function playOn(page: Page, turns = Number.POSITIVE_INFINITY): Promise<void> {
  for (let turn = 0; turn < turns && (await awaitTurn(page)); turn++) await clickMove(page, turn);
}

export function tilesLaid(page: Page): Promise<number> {
  return page.locator(".tiles > g").count();
}

export async function scores(page: Page): Promise<number[]> {
  return (await page.locator(".scoreboard .score").allTextContents()).map(Number);
}

/** The final scores that the server has for the page's match. */
export async function storedScores(host: Host, page: Page): Promise<number[]> {
  const id = new URL(page.url()).pathname.slice(3);
  const stored: MatchInfo = await (await fetch(`${host.origin}/api/matches/${id}`)).json();
  return stored.seats.map(({ score }) => score);
}

/** All that a player would miss if it were lost: the board, the tile, the scores and the log. */
export async function position(page: Page) {
  return {
    tiles: await page.locator(".tiles").innerHTML(),
    followers: await page.locator(".followers").innerHTML(),
    held: await page.locator(".held svg").first().getAttribute("aria-label"),
    scores: await scores(page),
    log: await page.locator(".log li").allTextContents(),
  };
}
