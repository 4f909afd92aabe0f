import type { Locator } from "playwright-core";
import { expect, test } from "vitest";
import { site } from "./site";
import type { Visitor } from "./visitor";

const { host, visit } = site();
const SOCKET = "?transport=websocket";
/** The names under which the page meets two of the server's games, for which it has no folder. */
const ALIASES = { carcassonne: "tile_game", motocross: "bike_game" };
const MARKUP = "<img src=x onerror=alert(1)>";

const disguise = (text: string) =>
  Object.entries(ALIASES).reduce((all, [name, alias]) => all.replaceAll(name, alias), text);
const reveal = (text: string) =>
  Object.entries(ALIASES).reduce((all, [name, alias]) => all.replaceAll(alias, name), text);

/** A visitor in whose traffic the games are renamed. `edit` may change each message further. */
async function visitDisguised(edit = (text: string) => text): Promise<Visitor> {
  const visitor = await visit(`/${SOCKET}`);
  await visitor.page.route("**/api/**", async (route) => {
    const response = await route.fetch({ url: reveal(route.request().url()) });
    await route.fulfill({ response, body: disguise(await response.text()) });
  });
  await visitor.page.routeWebSocket("**/ws", (socket) => {
    const server = socket.connectToServer();
    socket.onMessage((text) => server.send(reveal(String(text))));
    server.onMessage((text) => socket.send(edit(disguise(String(text)))));
  });
  await visitor.open(`/${SOCKET}`);
  return visitor;
}

const moves = (visitor: Visitor): Locator => visitor.region("Your move").getByRole("button");
const logLines = (visitor: Visitor): Locator => visitor.page.locator(".generic-log li");

/** Moves by `press`, and waits until the log has grown and the seat may move again. */
async function move(visitor: Visitor, press: () => Promise<void>): Promise<void> {
  const lines = await logLines(visitor).count();
  await press();
  await logLines(visitor).nth(lines).waitFor();
  await moves(visitor).first().waitFor();
}

test("a game without a screen is played from its legal moves, and every page copes", async () => {
  const visitor = await visitDisguised();
  const { page } = visitor;
  await visitor.button("Tile game").click();
  await visitor.button(/^Easy bot/).waitFor();
  await visitor.shoot("generic-lobby");
  await visitor.button(/^Easy bot/).click();
  await moves(visitor).first().waitFor();
  await visitor.region("The game").getByText("tiles left").waitFor();
  await page.locator(".scoreboard [role=timer]").waitFor();

  await move(visitor, () => moves(visitor).first().click());
  const search = page.getByRole("searchbox");
  while ((await search.count()) === 0) await move(visitor, () => page.keyboard.press("Enter"));
  await visitor.shoot("generic-match");
  await search.fill("no such move");
  await visitor.sees("No move matches.");
  await search.fill("follower none, x");
  const labels = await moves(visitor).allTextContents();
  expect(labels.length).toBeGreaterThan(0);
  expect(labels.filter((label) => !label.includes("follower none"))).toEqual([]);
  await page.keyboard.press("Tab");
  await move(visitor, () => page.keyboard.press("Enter"));
  await move(visitor, () => page.keyboard.press("Enter"));

  await visitor.insist("Resign");
  await visitor.region("Result").waitFor();
  await visitor.open(page.url());
  await visitor.region("Result").getByText("wins").waitFor();
  await logLines(visitor).getByText("resigned").waitFor();
  expect(await moves(visitor).count()).toBe(0);
  await visitor.shoot("generic-result");

  await visitor.link("Leaderboard").click();
  await visitor.sees("Tile game leaderboard");
  await visitor.link("Insights").click();
  await visitor.sees("Tile game: who plays how");
  await visitor.open(`${await visitor.profilePath()}${SOCKET}`);
  await visitor.region("History").getByText("Tile game").waitFor();
});

test("bare commands are buttons, lists by seat are named, and a game's text stays text", async () => {
  const visitor = await visitDisguised((text) => {
    const { update } = JSON.parse(text);
    if (!update) return text;
    const view = { banked: [12, 30], turn: 0, pot: 4, [MARKUP]: MARKUP };
    const entries = ["held", { rolled: 4 }].map((event, seq) => ({
      seq: seq + 1,
      body: { moved: { seat: 0, timeout: false, event } },
    }));
    return JSON.stringify({ update: { ...update, view, entries, legal: ["roll", "hold"] } });
  });
  await visitor.button("Tile game").click();
  await visitor.button(/^Easy bot/).click();
  await visitor.button("roll").waitFor();
  expect(await moves(visitor).allTextContents()).toEqual(["roll", "hold"]);
  const view = await visitor.region("The game").textContent();
  expect(view).toMatch(/Easy bot\s*30/);
  expect(view).toContain(MARKUP + MARKUP);
  expect(await logLines(visitor).allTextContents()).toEqual([
    expect.stringContaining("rolled 4"),
    expect.stringContaining("held"),
  ]);
  await visitor.shoot("generic-dice");
});

test("a real-time game without a screen says that only bots can play it", async () => {
  const visitor = await visitDisguised();
  host.startMatch("motocross", "--bots", "line,line");
  await visitor.button("Bike game").click();
  await visitor.sees("only bots can play it");
  await visitor.link("Watch").waitFor();
  expect(await visitor.button(/Quick match|Challenge|Join/).count()).toBe(0);
  await visitor.shoot("generic-bots-only");
  await visitor.link("Watch").click();
  await visitor.region("The game").waitFor();
  await visitor.sees("only bots can play it");
});
