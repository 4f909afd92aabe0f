import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import type { MatchInfo } from "../../src/generated/protocol";
import { site } from "./site";
import { slowLink } from "./slow-link";
import type { Visitor } from "./visitor";

const { host, visit } = site("[regions]\nhot_load = 1200");
const folder = mkdtempSync(join(tmpdir(), "bastide-city-"));
afterAll(() => rmSync(folder, { recursive: true }));

const PHONE = { viewport: { width: 390, height: 780 }, hasTouch: true, isMobile: true };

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

/** `send` is repeated, because an agent that is downed forgets its order. */
async function tires(guest: Visitor, below: number, send?: () => Promise<void>): Promise<void> {
  const stamina = async () => {
    await send?.();
    return Number(await guest.page.getByLabel("Stamina").getAttribute("value"));
  };
  await expect.poll(stamina, { timeout: 20_000 }).toBeLessThan(below);
}

/** The labels and the points of each part of the table of points, with its total first. */
function pointsIn(guest: Visitor): Promise<[string, number][][]> {
  return guest.page
    .locator(".city-points tbody")
    .evaluateAll((parts: HTMLTableSectionElement[]) =>
      parts.map(({ rows }) =>
        [...rows].map(({ cells: [label, points] }): [string, number] => [
          (label.querySelector("bdi") ?? label).textContent,
          Number(points.textContent.replace("−", "-")),
        ]),
      ),
    );
}

async function say(guest: Visitor, text: string): Promise<void> {
  await guest.submit("Send", { text });
  await guest.page.getByRole("log").getByText(text).waitFor();
}

test("guests join an open city, pick things up, are heard nearby, and keep all while away", async () => {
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
    absent_s: 4,
    seats: 4,
  });
  const options = [`map=${file("yard.map", yard)}`, `scenario=${file("coins.toml", rules)}`];
  const words = ["--turn-ms", "300", ...options.flatMap((it) => ["--set", it])];
  host.startMatch("urban", "--bots", "explorer", ...words);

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

  const [city, had] = [first.page.url(), await coins(first)];
  await first.page.goto("about:blank");
  await second.sees("2 players in the city, 1 away");
  await first.page.goto(city);
  await first.sees("Welcome back. You were safe indoors");
  await inCity(first);
  expect(await coins(first)).toBeGreaterThanOrEqual(had);
  await first.page.getByRole("log").getByText("from the yard").waitFor();
  await first.shoot("city-return");

  await first.page.getByRole("textbox").fill("r");
  await first.page.keyboard.press("Escape");
  await first.page.keyboard.press("r");
  await first.page.getByRole("button", { name: "Run", pressed: true }).waitFor();
  expect(await first.page.getByRole("textbox").inputValue()).toBe("r");

  // The last free seat is taken, so the absentee must make way.
  await first.page.goto("about:blank");
  await second.sees("2 players in the city, 1 away");
  await watcher.button("Join").click();
  await second.sees(/^3 players in the city$/);
  await first.page.goto(city);
  await first.sees(/You lost your seat, with [1-9]\d+ points/);

  await second.insist("Leave");
  await first.sees("2 players in the city");
  await second.button("Join").waitFor();
  await second.region("Objective").waitFor();
  expect(await second.page.getByText("You lost your seat").count()).toBe(0);
}, 240_000);

test("a fight over a slow link is played out by the server, and ends as its script says", async () => {
  const yard = `type octile\nheight 14\nwidth 14\nmap\n${`${".".repeat(14)}\n`.repeat(14)}`;
  const rules = roam({ citizens: 0, coins: 0, food: 0, potions: 0, keys: 0 });
  const duel = file("duel.toml", rules.replace("damage = 20", "damage = 12"));
  // It attacks the second seat, and keeps at it.
  const bot = file(
    "bot.sh",
    `read s; while read t; do echo '{"orders":[{"task":{"attack":60008}}]}'; done`,
  );
  const options = [`map=${file("ring.map", yard)}`, `scenario=${duel}`];
  const link = await slowLink(host.origin, 500);
  const guest = await visit("/?transport=websocket", { baseURL: link.origin });
  await guest.button("Urban agents").click();
  host.startMatch("urban", "--bots", `exec:sh ${bot}`, ...options.flatMap((it) => ["--set", it]));
  const listed = guest.region("Being played").getByRole("listitem").filter({ hasText: "ring" });
  await listed.getByRole("button", { name: "Join" }).click();
  await inCity(guest);

  const isScripted = async () => {
    await guest.button(/^Attack/).click();
    return guest.page.getByText("the server plays this fight out").isVisible();
  };
  await expect.poll(isScripted, { timeout: 60_000, interval: 200 }).toBe(true);
  await guest.shoot("city-script");
  const news = guest.page.getByLabel("News").getByText(/downed/);
  const told = await news.first().innerText({ timeout: 40_000 });
  const logged =
    "SELECT body FROM commands WHERE kind = 'arbitrated' AND body LIKE '%\"leaves\":0%'";
  const fatal = told.includes("You downed") ? 60008 : 60000;
  expect(await host.csv(logged)).toContain(`""by"":${fatal},""leaves"":0`);
  link.close();
}, 180_000);

test("two who enter a town together meet in one city of named bots, one of them on a slow phone", async () => {
  const [guest, friend] = await Promise.all([
    visit(),
    visit("/", { ...PHONE, deviceScaleFactor: 2 }),
  ]);
  const both = <T>(act: (it: Visitor) => Promise<T>) => Promise.all([guest, friend].map(act));
  await both((it) => it.button("Urban agents").click());
  await guest.shoot("city-lobby");
  await both((it) => it.button(/^Enter the city/).click());
  await both((it) => it.region("Goal").getByText("Roam as you like").waitFor({ timeout: 60_000 }));
  await both(inCity);
  expect(friend.page.url()).toBe(guest.page.url());
  await guest.sees("9 players in the city");
  const api = guest.page.url().replace("/m/", "/api/matches/");
  const { seats }: MatchInfo = await (await fetch(api)).json();
  expect(new Set(seats.map(({ player }) => player.name)).size).toBe(9);
  await expect
    .poll(() => guest.page.locator(".city > canvas").getAttribute("data-citizens").then(Number))
    .toBeGreaterThan(5);
  await guest.button("Run").click();
  await tires(guest, 90, () => clickCity(guest, [0.8, 0.45]));
  await say(guest, "Good morning");
  await guest.shoot("city-roam");
  await guest.page.goto("about:blank");

  const picture = friend.page.locator(".city > canvas");
  await friend.button("Run").tap();
  const map = friend.page.getByRole("img", { name: "The whole city" });
  await tires(friend, 90, () => map.tap({ position: { x: 30, y: 80 } }));
  await friend.page.evaluate(() => {
    requestAnimationFrame(function dawdle() {
      for (const untilMs = performance.now() + 50; performance.now() < untilMs; );
      if (!document.querySelector("[data-light=true]")) requestAnimationFrame(dawdle);
    });
  });
  await expect.poll(() => picture.getAttribute("width"), { timeout: 20_000 }).toBe("390");
  await friend.shoot("city-light");
  await friend.insist("Leave");
  const join = await friend.button("Join").boundingBox();
  expect(join?.y).toBeGreaterThan(0);
  expect(Number(join?.y) + Number(join?.height)).toBeLessThan(PHONE.viewport.height);
}, 120_000);

test("a guest leads Blue under fog, and gets a result and a replay", async () => {
  const guest = await visit();
  await guest.button("Urban agents").click();
  await guest.button(/^Lead Blue/).click();
  await inCity(guest);
  await guest.region("Goal").getByText("Get your squad to a haven").waitFor();
  await guest.sees("Click where to go");
  await guest.sees("0 of 6 home");
  await guest.sees("Blue: 6 in the streets");
  await guest.button("Go there").click();
  await guest.sees("Click where the squad should go");
  await clickCity(guest, [0.6, 0.4]);
  await guest.page.keyboard.press("1");
  expect(await guest.button("Follow me").getAttribute("aria-pressed")).toBe("true");
  await guest.button("Run").click();
  await guest.page.getByRole("img", { name: "The whole city" }).click();
  await guest.button("Charge").click();
  await tires(guest, 90);
  await guest.page.reload();
  await inCity(guest);
  for (const name of ["Run", "Charge"])
    await guest.page.getByRole("button", { name, pressed: true }).waitFor();
  await tires(guest, 50);
  expect(await guest.page.getByText("Click where to go").count()).toBe(0);
  await guest.shoot("city-escort");
  const watcher = await visit(guest.page.url());
  await watcher.sees("spectators see only the citizens");
  await watcher.shoot("city-fog");

  await guest.insist("Resign");
  await guest.region("Result").getByText("Red wins").waitFor();
  await guest.sees("No traveller was left in the streets after a squad was withdrawn");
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
  await guest.page.getByRole("tab", { name: "Points" }).click();
  await guest.sees(/^[1-9]\d+ counted watching/);
  await guest.shoot("city-protest");
  await guest.insist("Resign");
  await guest.region("Result").getByText("Stewards win").waitFor();
}, 120_000);

test("the result of an escort or a protest says why it ended, and where the points came from", async () => {
  const play = (scenario: string, seconds: number) => {
    const options = [`scenario=${scenario}`, `time_limit_s=${seconds}`, "citizens=200"];
    const words = options.flatMap((it) => ["--set", it]);
    return host.playMatch("urban", "--fast", "--bots", "beeline,beeline", ...words);
  };
  const [guest] = await Promise.all([visit(), play("escort", 1), play("protest", 11)]);
  const all: MatchInfo[] = await (await fetch(`${host.origin}/api/matches?status=finished`)).json();
  const open = (seconds: number) =>
    guest.open(`/m/${all.find(({ options }) => options.time_limit_s === seconds)?.id}`);

  await open(1);
  await guest.sees("The time of 1 s was up with 6 travellers still in the streets");
  expect((await pointsIn(guest))[1]).toEqual([
    ["Red", 830],
    ["0 travellers stopped", 0],
    ["6 travellers too late", 750],
    ["8 survivors", 80],
  ]);
  await guest.shoot("city-escort-result");

  await open(11);
  await guest.sees("The time of 11 s was up, and the side with more points wins");
  await guest.sees("Peace at 2 counts");
  for (const [[, total], ...rows] of await pointsIn(guest))
    expect(rows.reduce((sum, [, points]) => sum + points, 0)).toBe(total);
  await guest.shoot("city-protest-result");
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
