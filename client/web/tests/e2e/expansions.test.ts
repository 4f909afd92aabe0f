import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { site } from "./site";
import { awaitTurn, clickMove, confirm, scores, storedScores, tilesLaid } from "./table";
import type { Visitor } from "./visitor";

const { host, visit } = site();

const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };
const SETS = ["River", "Inns & Cathedrals", "Traders & Builders", "Abbot"];
/** The bar's buttons in the order of preference, and how the list of moves tells of each. */
const SPECIALS = {
  "Recall abbot": "recalls the abbot",
  Builder: "puts the builder on",
  Pig: "puts the pig on",
  Abbot: "with the abbot",
  "Big follower": "with the big follower",
};

/** What each of these elements is called. */
function labels(page: Page, selector: string): Promise<string[]> {
  return page
    .locator(selector)
    .evaluateAll((all) => all.map((it) => it.ariaLabel ?? it.textContent));
}

/** Each seat's followers, pieces and goods, and the pieces on the board. */
async function holdings(page: Page) {
  return {
    seats: await page
      .locator(".supply, .holdings")
      .evaluateAll((all) => all.map((it) => it.innerHTML)),
    board: (
      await page.locator(".followers > g").evaluateAll((all) => all.map((it) => it.outerHTML))
    ).sort(),
  };
}

test("a guest on a phone plays a whole game with all four sets, by taps", async () => {
  const guest = await visit("/", PHONE);
  const { page } = guest;
  for (const set of SETS) await guest.button(set).tap();
  await guest.sees("a big follower that counts as two");
  expect(await guest.button(/^Quick match/).count()).toBe(0);
  await guest.shoot("sets-lobby");
  await guest.button(/^Easy bot/).tap();

  const used: string[] = [];
  let extraTurns = 0;
  for (let turn = 0; await awaitTurn(page); turn++) {
    extraTurns += await page.getByText("Your extra turn").count();
    const cells = page.locator(".legal");
    await cells.nth((turn * 7) % (await cells.count())).tap();
    await page.locator(".verdict").waitFor();
    const offered = await labels(page, ".piece-choice button");
    const special = Object.keys(SPECIALS).find((name) => offered.includes(name));
    if (special) {
      await page.locator(".piece-choice").getByRole("button", { name: special, exact: true }).tap();
      if (special === "Recall abbot" && !used.includes(special)) await guest.shoot("sets-recall");
      used.push(special);
    } else if (offered.length > 0 && turn % 3 === 0) {
      await page.locator(".spot").last().tap();
    }
    await confirm(page, () => page.locator(".verdict .primary").tap());
  }
  expect(used).toEqual(expect.arrayContaining(["Big follower", "Abbot", "Recall abbot"]));

  await guest.sees("Final scoring");
  await guest.button("To the end").tap();
  const final = await storedScores(host, page);
  const own = page.locator(".log .action", { hasNotText: "Easy bot" });
  for (const [name, told] of Object.entries(SPECIALS)) {
    const times = used.filter((it) => it === name).length;
    expect(await own.filter({ hasText: told }).count(), name).toBe(times);
  }
  const earned = await page
    .locator(".log li", { hasText: "earns an extra turn", hasNotText: "Easy bot" })
    .count();
  // The last tile may earn a turn that is never taken.
  expect([earned, earned - 1]).toContain(extraTurns);
  const sources = guest.region("Result").getByRole("table", { name: "Where the points came from" });
  await sources.getByText("Goods").waitFor();
  const rows = await sources.locator("tbody tr").all();
  const cells = await Promise.all(rows.map((row) => row.locator("td").allTextContents()));
  const sums = cells.map((row) =>
    row.flatMap((it) => it.split("+")).reduce((a, b) => a + Number(b), 0),
  );
  expect(sums).toEqual(final);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  await guest.shoot("sets-result");

  // The step before the last is added up from the events alone, with no view behind it.
  const atEnd = await holdings(page);
  await guest.button("One step back").tap();
  await guest.sees("Final scoring");
  expect([await scores(page), await holdings(page)]).toEqual([final, atEnd]);
  const goods = page.locator(".log button", { hasText: /Most (wine|grain|cloth)/ });
  for (const row of await goods.all()) {
    await row.tap();
    await page.locator(".caption", { hasText: "Most" }).waitFor();
    expect(await page.locator(".veil").getAttribute("d")).toBe("");
  }
  await guest.button("To the start").tap();
  await guest.sees("125 tiles left");
  await guest.sees("The start tile: river east.");
  await page.getByRole("tab", { name: "Rules" }).tap();
  for (const name of SETS) await page.getByRole("heading", { name, exact: true }).waitFor();
});

test("a guest plays a whole game with a hand of three and the abbot, by keys", async () => {
  const guest = await visit();
  const { page } = guest;
  await guest.button("Abbot").click();
  await guest.button(/^Create a match/).click();
  await guest.button("Three").click();
  await page.getByLabel("Empty seats").selectOption({ index: 1 });
  await guest.button("Create").click();

  const sizes: number[] = [];
  let kept: string[] = [];
  let recalls = 0;
  for (let turn = 0; await awaitTurn(page); turn++) {
    const held = await barTiles(guest);
    sizes.push(held.length);
    const discards = await page.locator(".log .action", { hasText: "discards" }).count();
    // Of two equal tiles the older is laid, whichever was chosen.
    if (discards === 0) expect(held.slice(0, kept.length).sort()).toEqual(kept.sort());
    await page.keyboard.press(String((turn % 3) + 1));
    await page.keyboard.press("n");
    await page.locator(".verdict").waitFor();
    kept = await barTiles(guest, ".spare");
    const offered = await labels(page, ".piece-choice button");
    if (offered.includes("Recall abbot")) {
      await page.keyboard.press("b");
      recalls++;
    } else if (offered.includes("Abbot")) await draftAbbot(page);
    await confirm(page, () => page.keyboard.press("Enter"));
  }
  expect(sizes.join("")).toMatch(/^3{30,}21$/);

  await guest.button("To the end").click();
  await guest.sees("The game is over.");
  await expect.poll(() => scores(page)).toEqual(await storedScores(host, page));
  const told = page.locator(".log .action", { hasText: /Guest.* recalls the abbot/i });
  expect(recalls).toBeGreaterThan(0);
  expect(await told.count()).toBe(recalls);
});

/** Goes through the spots with F, and through the pieces on each with P. */
async function draftAbbot(page: Page): Promise<void> {
  const abbot = page.locator(".draft [data-piece=abbot]");
  for (let left = await page.locator(".spot").count(); left > 0; left--) {
    for (const key of "fp") await page.keyboard.press(key);
    if ((await abbot.count()) > 0) break;
  }
  await abbot.waitFor();
}

/** Two people at one table, of whom the first is to move. */
async function sitDown(choice: string, terms: string) {
  const pair = await Promise.all([visit(), visit("/?transport=websocket", PHONE)]);
  const [creator, joiner] = pair;
  await creator.button(/^Create a match/).click();
  await creator.button(choice).click();
  await creator.button("Only with the link").click();
  await creator.shoot(`create-${choice}`);
  await creator.button("Create").click();
  const link = await creator.page.getByLabel("Invitation link").inputValue();
  await joiner.open(`${link}&transport=websocket`);
  await joiner.sees(terms);
  await joiner.button("Take a seat").tap();
  await Promise.all(pair.map(({ page }) => page.locator(".bar").waitFor()));
  return { first: creator, second: joiner, link };
}

/** The tiles that a page shows under the board. */
function barTiles({ page }: Visitor, within = ".bar"): Promise<string[]> {
  return labels(page, `${within} .tile-picture`);
}

test("a hand of three is chosen from, hidden from the others, and kept over a reload", async () => {
  const { first, second, link } = await sitDown("Three", "tiles in hand: three");
  const watcher = await visit(link);
  await awaitTurn(first.page);
  await second.sees("Your hand");
  await watcher.sees("is thinking");
  const [held, waiting] = [await barTiles(first), await barTiles(second)];
  expect([held.length, waiting.length, await barTiles(watcher)]).toEqual([3, 3, []]);

  await first.page.keyboard.press("3");
  await first.sees("Tile 3 of 3 fits");
  await first.page.locator(".legal").first().click();
  await first.shoot("hand-of-three");
  await confirm(first.page, () => first.button("Confirm").click());
  const laid = await first.page.locator(".log .tile-picture").last().getAttribute("aria-label");
  expect(laid.split(":")[0]).toBe(held[2].split(":")[0]);
  await first.sees("Your hand");
  const kept = await barTiles(first);
  expect([kept.length, kept.slice(0, 2)]).toEqual([3, held.slice(0, 2)]);

  await awaitTurn(second.page);
  expect(await barTiles(second)).toEqual(waiting);
  await Promise.all([first.page.reload(), second.page.reload()]);
  await Promise.all([first.sees("Your hand"), awaitTurn(second.page)]);
  expect([await barTiles(first), await barTiles(second)]).toEqual([kept, waiting]);
  await second.page.locator(".spare:enabled").last().tap();
  await second.page.locator(".legal").first().tap();
  await confirm(second.page, () => second.button("Confirm").tap());
  await awaitTurn(first.page);
  expect(await tilesLaid(first.page)).toBe(3);
});

test("the next tile is seen by its holder alone, also after a reload, until its turn", async () => {
  const { first, second, link } = await sitDown("Seen early", "next tile: seen early");
  const watcher = await visit(link);
  await awaitTurn(first.page);
  await clickMove(first.page, 1);
  await awaitTurn(second.page);
  await first.sees("Your next tile");
  const [next, inPlay] = [await barTiles(first, ".own-tiles"), await barTiles(second)];
  expect([next.length, inPlay.length]).toEqual([1, 1]);
  await watcher.page.locator(".tiles > g").nth(1).waitFor();
  expect(await barTiles(watcher)).toEqual(inPlay);

  await first.page.reload();
  await first.sees("Your next tile");
  expect(await barTiles(first)).toEqual([...inPlay, ...next]);
  await first.shoot("next-tile");
  await clickMove(second.page, 1);
  await awaitTurn(first.page);
  expect(await barTiles(first)).toEqual(next);
  expect(await barTiles(second, ".held")).toEqual(next);
});

test("the lobby's expansions outlast a reload, and hold for a challenge from the list of bots", async () => {
  const guest = await visit("/");
  await guest.button("River").click();
  await guest.page.reload();
  const row = guest.region("Bots online").getByRole("listitem").filter({ hasText: "Easy bot" });
  await row.getByRole("button", { name: "Challenge" }).click();
  await guest.sees("Continue the river");
});
