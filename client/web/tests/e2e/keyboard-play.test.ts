import type { Locator, Page } from "playwright-core";
import { expect, test } from "vitest";
import { site } from "./site";
import { awaitTurn, confirm, scores, storedScores, tilesLaid } from "./table";

const { host, visit } = site();

const ARROWS = ["ArrowUp", "ArrowRight", "ArrowDown", "ArrowLeft"];

function hasFocus(control: Locator): Promise<boolean> {
  return control.evaluate((it) => it.matches(":focus-visible"));
}

/** Presses Tab until `control` has the focus, and shows that it has. */
async function tabTo(page: Page, control: Locator): Promise<void> {
  for (let left = 40; left > 0 && !(await hasFocus(control)); left--)
    await page.keyboard.press("Tab");
  expect(await hasFocus(control)).toBe(true);
  expect(await control.evaluate((it) => getComputedStyle(it).outlineStyle)).toBe("solid");
}

test("a guest plays a whole game over WebSocket and reads its replay, by keys alone", async () => {
  const guest = await visit("/?transport=websocket");
  const { page } = guest;
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const hears = (text: RegExp) => page.locator("[aria-live] p", { hasText: text }).last().waitFor();
  const board = page.getByRole("application", { name: "The board" });
  const boardHasFocus = () => expect.poll(() => hasFocus(board)).toBe(true);

  await tabTo(page, guest.button(/^Easy bot/));
  await press("Enter");
  await hears(/^You are to move\. Your tile fits \d+ cells?: (cloister|city|road)/);
  await boardHasFocus();
  await press("ArrowDown");
  await hears(/^At \d (north|east|south|west).*No follower\.$/);
  await press("Escape");
  await page.locator(".draft").waitFor({ state: "detached" });
  await press("n", "r", "f");
  await hears(/^At .*Follower on the/);
  await page.locator(".draft .meeple").waitFor();
  await boardHasFocus();
  await guest.shoot("keys-table");
  // The bar's buttons do the same, and hand the focus back when they go.
  await tabTo(page, guest.button("Confirm"));
  await confirm(page, () => press("Enter"));
  await hears(/^Guest: .* (claims|farms) a \w+\. At /);
  await hears(/^Easy bot .*\. At /);
  await boardHasFocus();

  await awaitTurn(page);
  const current = page.locator(".log [aria-current=true]");
  await tabTo(page, current);
  await press("ArrowUp");
  await guest.button("Back to the game").waitFor();
  expect(await hasFocus(current)).toBe(true);
  await press("End");
  await boardHasFocus();

  for (let turn = 0; await awaitTurn(page); turn++) {
    await press(ARROWS[turn % 4], ...(turn % 3 === 0 ? ["r"] : []), ...(turn % 2 ? ["f"] : []));
    await confirm(page, () => press("Enter"));
  }
  await guest.sees("Final scoring");
  await press("End");
  await guest.region("Result").waitFor();
  expect(await guest.transport()).toBe("WebSocket");
  const final = await storedScores(host, page);
  expect(await scores(page)).toEqual(final);
  await hears(new RegExp(`^Final scores: .* ${final[0]}, .* ${final[1]}\\.$`));

  await press("ArrowLeft");
  await guest.sees("Final scoring");
  expect(await scores(page)).toEqual(final);
  await press("Home");
  await hears(/^The start tile/);
  expect([await tilesLaid(page), await scores(page)]).toEqual([1, [0, 0]]);
  await press("ArrowRight");
  await page.locator(".tiles > g").nth(1).waitFor();
  await tabTo(page, guest.button("Show your best missed move"));
  await press("Enter");
  await hears(/^Better by about .*\. At /);
});
