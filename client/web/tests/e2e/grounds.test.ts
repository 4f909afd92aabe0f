import { readFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { expect, test } from "vitest";
import { site } from "./site";
import type { Visitor } from "./visitor";

const ROOT = resolve(import.meta.dirname, "../../../..");
const LINE = join(ROOT, "examples/maungawhau-line.csv");
const LINE_IN_DEGREES = join(ROOT, "games/motocross/tests/fixtures/cases/line-gps/a.gpx");
/** Without a graphics card, each pixel is work for the processor. */
const SMALL = { viewport: { width: 640, height: 480 } };

const { host, visit } = site();

function reference(file: string): string {
  const folder = process.env.REFERENCE_DATA;
  if (!folder) throw new Error("name the folder of real maps and terrain in REFERENCE_DATA");
  return join(folder, file);
}

async function drop({ page }: Visitor, path: string): Promise<void> {
  const file = { name: basename(path), base64: readFileSync(path, "base64") };
  const dataTransfer = await page.evaluateHandle(({ name, base64 }) => {
    const transfer = new DataTransfer();
    const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
    transfer.items.add(new File([bytes], name));
    return transfer;
  }, file);
  await page.dispatchEvent("body", "drop", { dataTransfer });
}

async function importer(): Promise<Visitor> {
  const visitor = await visit();
  // The browser logs each refusal of the importer.
  visitor.excused = /status of 400/;
  return visitor;
}

/** Has a friend join by the link, and gives the friend and the match. */
async function playFriend(owner: Visitor, name: string) {
  await owner.page.setViewportSize(SMALL.viewport);
  await owner.button(/^Play a friend/).click();
  await owner.page.waitForURL(/code=/);
  const link = new URL(owner.page.url());
  const friend = await visit(link.pathname + link.search, SMALL);
  await friend.sees(name);
  await friend.button(/^(Join|Take a seat)/).click();
  const path = `/api/matches/${basename(link.pathname)}${link.search}`;
  return { friend, match: await (await fetch(host.origin + path)).json() };
}

async function saved(owner: Visitor, game: string) {
  const headers = { Authorization: `Bearer ${await owner.token()}` };
  return (await (await fetch(`${host.origin}/api/sceneries/${game}`, { headers })).json()).own;
}

test("a heightmap and a line that are dropped on the lobby become a race of two", async () => {
  const ada = await importer();
  const { page } = ada;
  await drop(ada, reference("terrain/maungawhau_5m.asc"));
  await ada.sees("A heightmap needs a centre line");
  await page.getByLabel("Choose files").setInputFiles(LINE_IN_DEGREES);
  await page.getByRole("alert").getByText("“South-west corner”").waitFor();
  await page.getByLabel("South-west corner").waitFor();
  expect(await page.getByLabel("Track width").isVisible()).toBe(false);
  await ada.shoot("track-refused");
  await ada.button("Remove a.gpx").click();
  await page.getByLabel("Choose files").setInputFiles(LINE);
  await ada.sees(/^A lap of 1058 m/);
  await page.getByRole("img", { name: "The track from above" }).waitFor();
  await page.getByLabel("Name", { exact: true }).fill("Mt Eden <b>");
  await ada.shoot("track-preview");
  await ada.button("Save").click();
  await page.getByRole("button", { name: "Mt Eden <b>", pressed: true }).waitFor();
  await ada.shoot("track-chosen");

  const { friend, match } = await playFriend(ada, "Mt Eden <b>");
  for (const rider of [ada, friend])
    await rider.page.locator(".speed").waitFor({ timeout: 60_000 });
  expect(await saved(ada, "motocross")).toMatchObject([{ scenery: match.scenery }]);
}, 180_000);

test("a track is added and chosen in a challenge, and its files may come in any order", async () => {
  const [ada, bo] = [await importer(), await visit("/", SMALL)];
  await ada.open(await bo.profilePath());
  await ada.button("Choose the rules of Motocross").click();
  await ada.button("Add a track…").click();
  const files = ada.page.getByLabel("Choose files");
  await files.setInputFiles([reference("terrain/maungawhau_5m.asc"), LINE_IN_DEGREES]);
  await ada.page.getByRole("alert").waitFor();
  await files.setInputFiles(LINE);
  await ada.sees(/too many files/);
  await ada.button("Remove a.gpx").click();
  await ada.page.getByLabel("Name", { exact: true }).fill("Crater");
  await ada.button("Save").click();
  await ada.page.getByRole("button", { name: "Crater", pressed: true }).first().waitFor();
  await ada.shoot("challenge-on-own-track");
  await ada.button("Challenge").click();
  await bo.sees(/challenges you to Motocross.*Crater/);
});

test("an extract becomes a town that two play in, an admin shares and its owner deletes", async () => {
  const ada = await importer();
  const { page } = ada;
  await ada.register("Ada", "correct horse");
  await host.grantAdmin("Ada");
  await ada.open("/");
  await ada.button("Urban agents").click();
  await ada.button("Add a town…").click();
  await page.getByLabel("Choose a file").setInputFiles(reference("osm/Helsinki.osm.pbf"));
  await ada.sees(/486 buildings.*OpenStreetMap contributors/);
  await ada.sees(/^Left out: /);
  await ada.sees(/lines of sight.*intelligibility is 0\.\d\d/);
  await ada.shoot("town-preview");
  await page.getByLabel("Box", { exact: true }).fill("1,1,1.001,1.001");
  await ada.button("Preview").click();
  await ada.sees("no streets or buildings in that box");
  await page.getByLabel("Box", { exact: true }).fill("24.945,60.167,24.953,60.171");
  await ada.button("Preview").click();
  await page.getByLabel("Name", { exact: true }).fill("Kluuvi");
  await ada.button("Save").click();
  await ada.button("Share with everyone").click();
  await ada.button("Stop sharing").waitFor();

  const { friend, match } = await playFriend(ada, "Kluuvi");
  for (const { page } of [ada, friend]) await page.locator("canvas").first().waitFor();
  expect(await saved(ada, "urban")).toMatchObject([{ scenery: match.scenery, shared: true }]);

  await friend.open("/");
  await friend.button("Urban agents").click();
  const hosts = friend.page.getByRole("group", { name: "The host's towns" });
  await hosts.getByRole("button", { name: "Kluuvi" }).click();
  await friend.button(/^Lead Blue/).click();
  await friend.page.locator("canvas").first().waitFor();
  await friend.sees("Kluuvi");

  await ada.open("/");
  await ada.button("Kluuvi").click();
  await ada.insist("Delete");
  await page.getByRole("button", { name: "Millbrook", pressed: true }).waitFor();
  expect(await saved(ada, "urban")).toEqual([]);
}, 180_000);
