import { expect, test } from "vitest";
import { site } from "./site";
import { awaitTurn, playOn, position, tilesLaid } from "./table";
import type { Visitor } from "./visitor";

const { host, visit } = site();

const MARKUP = "<img src=x onerror=alert(1)>";
const ODD_TEXTS = [MARKUP, "'; drop table players; --", "🏰🐑 👩‍🌾", "مرحبا بالعالم", "&amp;  <b>"];

async function chat(visitor: Visitor): Promise<void> {
  await visitor.page.getByRole("tab", { name: "Chat" }).click();
}

test("two browsers and a native bot share a private match, joined by its link", async () => {
  host.startBot("Native");
  const first = await visit("/?transport=webtransport");
  await first.region("Bots online").getByText("Native").waitFor();
  await first.button(/^Create a match/).click();
  await first.button("3").click();
  await first.button("Only with the link").click();
  await first.page.getByRole("group", { name: "Aids" }).getByText("Off").click();
  await first.button("Create").click();
  await first.page.getByLabel("A bot for seat 3").selectOption({ label: "Native" });
  await first.link(/^Native bot 1500/).waitFor();
  const link = await first.page.getByLabel("Invitation link").inputValue();

  const second = await visit(new URL(link).pathname);
  await second.sees("This match is private");
  await second.open(`${link}&transport=websocket`);
  await second.sees("Have the most points when the last tile is laid");
  await second.button("Take a seat").click();
  await Promise.all([playOn(first.page, 4), playOn(second.page, 4)]);
  await awaitTurn(first.page);
  await second.page.locator(".tiles > g").nth(12).waitFor();
  expect(await tilesLaid(first.page)).toBe(13);
  expect(await position(second.page)).toEqual(await position(first.page));
  expect(await first.page.getByRole("tab").allTextContents()).toEqual(["Moves", "Rules", "Chat"]);
  expect(await first.page.getByText("If the game ended now").count()).toBe(0);

  await first.insist("Resign");
  await second.sees("resigns");
  await second.insist("Resign");
  for (const player of [first, second]) await player.sees("Native wins");
  await first.page.locator(".result .loss").first().waitFor();
});

test("odd names and chat appear as typed, and do nothing", async () => {
  const [first, second] = [await visit(), await visit("/?transport=websocket")];
  const names = [MARKUP, "שלום 🐑 '; drop table"] as const;
  for (const [visitor, name] of [
    [first, names[0]],
    [second, names[1]],
  ] as const) {
    await visitor.rename(name);
    await visitor.link("Play").click();
    await visitor.button(/^Quick match/).click();
  }
  for (const visitor of [first, second]) await chat(visitor);
  for (const [index, text] of ODD_TEXTS.entries()) {
    const speaker = index % 2 === 0 ? first : second;
    await speaker.submit("Send", { text });
    await speaker.page.locator(".chat-lines .user-text").nth(index).waitFor();
  }
  await second.page.reload();
  await chat(second);

  for (const { page } of [first, second]) {
    const lines = page.locator(".chat-lines .user-text");
    await lines.nth(ODD_TEXTS.length - 1).waitFor();
    expect(await lines.allTextContents()).toEqual(ODD_TEXTS);
    expect((await page.locator(".scoreboard .name").allTextContents()).sort()).toEqual(names);
    expect(await page.locator("main img, main b").count()).toBe(0);
  }
});

test("a letter and a challenge wait for an absent player, who plays and takes a rematch", async () => {
  const [first, second] = [await visit(), await visit()];
  const profile = await second.profilePath();
  await second.page.goto("about:blank");
  await first.open(profile);
  await first.submit("Send", { text: MARKUP });
  await first.sees("The letter is sent");
  await first.button("Challenge at Carcassonne").click();
  await first.sees("Waiting for players");

  await second.open("/inbox");
  await second.sees(MARKUP);
  await second.button("Dismiss").click();
  await second.button("Accept").click();
  await second.insist("Resign");
  await first.sees("You win");
  const played = first.page.url();
  await first.button("Rematch").click();
  await second.button("Accept the rematch").click();
  for (const player of [first, second]) await player.button("Resign").waitFor();
  expect(first.page.url()).not.toBe(played);
  expect(second.page.url()).toBe(first.page.url());
  await second.link("Inbox (0)").waitFor();
});

test("the lobby lists a match to join, then to watch and to resume", async () => {
  const [creator, joiner, watcher] = [await visit(), await visit(), await visit()];
  await creator.rename("Creator");
  await creator.link("Play").click();
  await creator.button(/^Create a match/).click();
  await creator.button("Create").click();
  await joiner.region("Open matches").getByRole("button", { name: "Join" }).click();
  const row = watcher.region("Being played").getByRole("listitem").filter({ hasText: "Creator" });
  await row.getByText("Watch").click();
  await creator.link("Play").click();
  await creator.link("Resume").click();
  await playOn(creator.page, 1);
  await watcher.page.locator(".tiles > g").nth(1).waitFor();
  expect(await watcher.page.locator(".legal").count()).toBe(0);
});
