import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { site } from "./site";
import type { Visitor } from "./visitor";

const { host, visit } = site("[regions]\nhot_load = 1200");
const folder = mkdtempSync(join(tmpdir(), "bastide-city-"));
afterAll(() => rmSync(folder, { recursive: true }));

function file(name: string, text: string): string {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

/** The built-in roam with some of its numbers changed. */
function roam(changes: Record<string, number>): string {
  const text = readFileSync(
    new URL("../../../../games/urban/scenarios/roam.toml", import.meta.url),
    "utf8",
  );
  return text.replace(/^(\w+) = \d+/gm, (line, key) =>
    key in changes ? `${key} = ${changes[key]}` : line,
  );
}

async function inCity(guest: Visitor): Promise<void> {
  await guest.page.getByLabel("Stamina").waitFor({ timeout: 60_000 });
}

async function clickCity(guest: Visitor, [x, y]: number[]): Promise<void> {
  const picture = guest.page.getByRole("img", { name: "The city", exact: true });
  const { width, height } = (await picture.boundingBox()) ?? { width: 0, height: 0 };
  await picture.click({ position: { x: width * x, y: height * y } });
}

async function say(guest: Visitor, text: string): Promise<void> {
  await guest.submit("Send", { text });
  await guest.page.getByRole("log").getByText(text).waitFor();
}

test("guests join an open city, walk, pick things up, and are heard by those nearby", async () => {
  // A yard in which coins lie thick, and chat carries from end to end.
  const yard = `type octile\nheight 60\nwidth 60\nmap\n${`${".".repeat(60)}\n`.repeat(60)}`;
  const rules = roam({
    citizens: 20,
    coins: 1200,
    food: 0,
    potions: 0,
    keys: 0,
    chat_m: 100,
    return_s: 600,
  });
  const options = [`map=${file("yard.map", yard)}`, `scenario=${file("coins.toml", rules)}`];
  host.startMatch("urban", "--bots", "explorer", ...options.flatMap((it) => ["--set", it]));

  const guests = [await visit("/?transport=webtransport"), await visit("/?transport=websocket")];
  const watcher = await visit();
  await watcher.button("Urban agents").click();
  await watcher.link("Watch").click();
  for (const guest of guests) {
    await guest.button("Urban agents").click();
    await guest.region("Being played").getByRole("button", { name: "Join" }).click();
    await inCity(guest);
  }
  const [first, second] = guests;
  await first.sees("3 players in the city");
  const coins = async (guest: Visitor) => Number(await guest.page.getByTitle("Coins").innerText());

  // More than ever lie where one stands. Each leg is longer than the last, so it finds new ground.
  const gathers = async (guest: Visitor, walk: (leg: number, timeMs: number) => Promise<void>) => {
    const enough = (await coins(guest)) + 10;
    for (let leg = 0; leg < 16 && (await coins(guest)) < enough; leg++) {
      await walk(leg, 2000 + 250 * leg);
    }
    expect(await coins(guest)).toBeGreaterThanOrEqual(enough);
  };
  await Promise.all([
    gathers(first, (leg, delay) => first.page.keyboard.press("wdsa"[leg % 4], { delay })),
    gathers(second, async (leg, timeMs) => {
      await clickCity(second, [0.5 + 0.15 * Math.cos(leg), 0.5 + 0.15 * Math.sin(leg)]);
      await second.page.waitForTimeout(timeMs);
    }),
  ]);

  await say(first, "<b>hello</b> from the yard");
  await second.page.getByRole("log").getByText("<b>hello</b> from the yard").waitFor();
  await say(watcher, "a spectator is heard by all");
  await first.sees("a spectator is heard by all");
  expect(await watcher.page.getByText("from the yard").count()).toBe(0);
  expect([await first.transport(), await second.transport()]).toEqual([
    "WebTransport",
    "WebSocket",
  ]);

  await second.insist("Leave");
  await first.sees("2 players in the city");
  await second.button("Join").waitFor();
}, 180_000);

test("a guest enters a town from the lobby, among its citizens and the house's bots", async () => {
  const guest = await visit();
  await guest.button("Urban agents").click();
  await guest.shoot("city-lobby");
  await guest.button(/^Enter the city/).click();
  await inCity(guest);
  await guest.sees("9 players in the city");
  await expect
    .poll(() => guest.page.locator(".city > canvas").getAttribute("data-citizens").then(Number))
    .toBeGreaterThan(5);
  await guest.button("Run").click();
  await clickCity(guest, [0.8, 0.45]);
  await expect
    .poll(() => guest.page.getByLabel("Stamina").getAttribute("value").then(Number), {
      timeout: 20_000,
    })
    .toBeLessThan(90);
  await say(guest, "Good morning");
  await guest.shoot("city-roam");
}, 120_000);

test("a guest leads Blue under fog, and gets a result and a replay", async () => {
  const guest = await visit();
  await guest.button("Urban agents").click();
  await guest.button(/^Lead Blue/).click();
  await inCity(guest);
  await guest.sees("Click where to go");
  await guest.sees("Blue: 6 in the streets");
  await guest.button("Go there").click();
  await guest.sees("Click where the squad should go");
  await clickCity(guest, [0.6, 0.4]);
  await guest.page.keyboard.press("1");
  expect(await guest.button("Follow me").getAttribute("aria-pressed")).toBe("true");
  await guest.button("Run").click();
  await guest.page.getByRole("img", { name: "The whole city" }).click();
  await expect
    .poll(() => guest.page.getByLabel("Stamina").getAttribute("value").then(Number), {
      timeout: 20_000,
    })
    .toBeLessThan(50);
  await guest.shoot("city-escort");
  const watcher = await visit(guest.page.url());
  await watcher.sees("spectators see only the citizens");
  await watcher.shoot("city-fog");

  await guest.insist("Resign");
  await guest.region("Result").getByText("Red wins").waitFor();
  await guest.page.reload();
  await guest.button("Pause").waitFor();
  await guest.shoot("city-replay");
}, 120_000);

test("a guest leads a protest, and the crowd gathers to listen", async () => {
  const guest = await visit();
  await guest.shoot("lobby");
  await guest.button("Urban agents").click();
  await guest.button(/^Lead a protest/).click();
  await inCity(guest);
  expect(await guest.button("Speak").getAttribute("aria-pressed")).toBe("true");
  await expect
    .poll(() => guest.page.locator("[data-mood=watching]").innerText().then(Number), {
      timeout: 60_000,
    })
    .toBeGreaterThan(10);
  await guest.shoot("city-protest");
  await guest.insist("Resign");
  await guest.region("Result").getByText("Stewards win").waitFor();
}, 120_000);

test("a spectator sees the regions, and who relays each", async () => {
  const options = ["scenario=roam", "citizens=3000", "map=ashford"].flatMap((it) => ["--set", it]);
  const watcher = await visit();
  const running = async () => {
    const all = await (await fetch(`${host.origin}/api/matches?status=running`)).json();
    return all.find((it) => it.options.map === "ashford")?.id;
  };
  host.startMatch("urban", "--bots", "explorer", "--copies", "10", "--relay", ...options);
  await expect.poll(running, { timeout: 60_000 }).toBeDefined();
  await watcher.page.goto(`${host.origin}/m/${await running()}`);
  await watcher.button("Regions").click();
  const table = watcher.region("Regions");
  await table.getByText("10 of 10").first().waitFor({ timeout: 60_000 });
  const loads = await table.locator("td:nth-child(2)").allInnerTexts();
  expect(loads.length).toBeGreaterThan(2);
  expect(loads.reduce((sum, load) => sum + Number(load), 0)).toBe(3010);
  await table
    .getByText(/^explorer/)
    .first()
    .waitFor();
  await watcher.shoot("city-regions");
  await watcher.button("Regions").click();
  await table.waitFor({ state: "detached" });
}, 180_000);
