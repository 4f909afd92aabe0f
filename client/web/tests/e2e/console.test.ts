import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { site } from "./site";
import type { Visitor } from "./visitor";

const { host, visit } = site();
const PASSWORD = "walls and meadows";
const RUDE = "<b>you play like a sheep</b>";
const TRACK = resolve(import.meta.dirname, "../../../../tests/release/48bcc24/files/oval.track");

let adminToken: string;
beforeAll(async () => {
  const admin = await visit();
  await admin.register("Admin", PASSWORD);
  await host.grantAdmin("Admin");
  adminToken = String(await admin.token());
});

function visitAsAdmin(path: string): Promise<Visitor> {
  const localStorage = [{ name: "bastide.token", value: adminToken }];
  const origins = [{ origin: host.origin, localStorage }];
  return visit(path, { storageState: { cookies: [], origins } });
}

/** Opens a private match's waiting room, and gives its link. */
async function openRoom(visitor: Visitor): Promise<string> {
  await visitor.link("Play").click();
  await visitor.button(/^Play a friend/).click();
  return visitor.page.getByLabel("Invitation link").inputValue();
}

const row = ({ page }: Visitor, text: string) =>
  page.getByRole("listitem").filter({ hasText: text });

test("reports of a line, a letter and a profile lead an admin to a timed mute", async () => {
  const [ada, bo] = [await visit(), await visit()];
  await Promise.all([ada.rename("Ada"), bo.rename("Bo")]);
  const [adaProfile, boProfile] = [await ada.profilePath(), await bo.profilePath()];
  await bo.open(await openRoom(ada));
  await ada.submit("Send", { text: "good luck" });
  await bo.submit("Send", { text: RUDE });
  await ada.button("Report this line").click();
  await ada.shoot("report");
  await ada.submit("Send the report", { text: "an insult" });
  await ada.sees("The report is sent");
  await bo.open(adaProfile);
  await bo.submit("Send", { text: "baa" });
  await ada.link("Inbox (1)").click();
  await ada.button("Report").click();
  await ada.submit("Send the report", { text: "a rude letter" });
  await ada.page.getByRole("dialog").waitFor({ state: "detached" });
  await ada.open(boProfile);
  await ada.button("Report").click();
  await ada.submit("Send the report", { text: "their name" });
  await ada.sees("The report is sent");
  await ada.open("/admin");
  await ada.sees("Only an admin may use the console.");

  const admin = await visitAsAdmin("/admin");
  await row(admin, "a rude letter").getByText("baa").waitFor();
  await row(admin, "an insult").getByText(RUDE).waitFor();
  await admin.shoot("console-reports");
  await admin.link("In context").click();
  await admin.sees("good luck");
  await admin.page.locator("[aria-current=true]").getByText(RUDE).waitFor();
  await admin.shoot("console-context");
  await admin.link(/^Bo/).click();
  await admin.button("Mute").click();
  await admin.page.getByLabel("How long").selectOption("1 hour");
  await admin.shoot("console-mute");
  await admin.submit("Mute", { text: "no insults" });
  await admin.sees(/Muted until .*\d\d:\d\d: no insults/);
  await admin.shoot("console-player");
  await bo.open("/account");
  await bo.sees(/muted you until .*\d\d:\d\d.*no insults/);
  await bo.shoot("muted");

  await admin.link("Their chat").click();
  await admin.sees(RUDE);
  expect(await admin.page.getByText("good luck").count()).toBe(0);
  await admin.shoot("console-chat");
  await admin.button("Show all players").click();
  await admin.submit("Search", { search: "luck" });
  await admin.page.getByText(RUDE).waitFor({ state: "detached" });
  await admin.sees("good luck");

  await admin.link("Reports").click();
  await row(admin, "an insult").getByRole("button", { name: "Close the report" }).click();
  await admin.submit("Close the report", { text: "muted for an hour" });
  await row(admin, "an insult").waitFor({ state: "detached" });
  await admin.page.getByLabel("State").selectOption("Closed");
  await admin.sees("muted for an hour");

  await admin.link("Players").click();
  await row(admin, "Ada").waitFor();
  await admin.shoot("console-players");
  await admin.page.getByLabel("Sanctions").selectOption("Muted or banned");
  await row(admin, "Ada").waitFor({ state: "detached" });
  await admin.link(/^Bo/).click();
  await admin.button("Unmute").click();
  await admin.button("Mute").waitFor();
  await admin.link("Admins' actions").click();
  await admin.sees("unmuted");
  await admin.link("Log").click();
  await admin.sees("closed the report");
  await admin.shoot("console-log");
});

test("an admin opens and aborts a private match, and erases its player", async () => {
  const player = await visit();
  await player.rename("Hermit");
  const { pathname } = new URL(await openRoom(player));
  const admin = await visitAsAdmin(pathname);
  await admin.button("Open as an admin").click();
  await admin.link(/^Hermit/).waitFor();

  await admin.open("/admin/matches");
  await admin.shoot("console-matches");
  await admin.submit("Search", { search: "herm" });
  await row(admin, "Ada").waitFor({ state: "detached" });
  await row(admin, "Hermit").getByRole("button", { name: "Abort" }).click();
  await admin.submit("Abort", { text: "left open for days" });
  await player.sees("Aborted");
  await row(admin, "Hermit").getByText("aborted").waitFor();

  await admin.link("Players").click();
  await admin.link(/^Hermit/).click();
  await admin.insist("Erase");
  await admin.sees("The account is erased");
  await player.ownName.getByText("Hermit").waitFor({ state: "detached" });
});

test("a notice reaches every page, until it is dismissed or taken down", async () => {
  const [admin, early] = [await visitAsAdmin("/admin/notice"), await visit()];
  await admin.submit("Post the notice", { text: "Down at noon" });
  await early.sees("Down at noon");
  await admin.button("Take it down").waitFor();
  await admin.shoot("console-notice");
  await early.button("Dismiss").click();
  await early.open("/leaderboard");
  await early.sees("Nobody has finished");
  expect(await early.page.getByText("Down at noon").count()).toBe(0);

  await admin.submit("Post the notice", { text: "Down at one" });
  await early.sees("Down at one");
  await early.open("/friends");
  await early.sees("Down at one");
  await admin.button("Take it down").click();
  await early.page.getByText("Down at one").waitFor({ state: "detached" });
});

test("the lobby offers the tracks that an admin chooses", async () => {
  const [admin, player] = [await visitAsAdmin("/admin/maps"), await visit()];
  await player.button("Motocross").click();
  await player.button("Add a track…").click();
  await player.page.getByLabel("Choose files").setInputFiles(TRACK);
  await player.page.getByRole("dialog").getByRole("img").waitFor();
  await player.button("Save").click();
  await player.button("Delete").waitFor();

  const untick = async (name: string) => {
    const saved = admin.page.waitForResponse(/hidden-sceneries/);
    await admin.page.getByLabel(name).uncheck();
    await saved;
  };
  await untick("Meadow");
  const other = await visit();
  await other.button("Motocross").click();
  await other.page.getByRole("button", { name: "Canyon", pressed: true }).waitFor();
  expect(await other.button("Meadow").count()).toBe(0);
  await other.open(await player.profilePath());
  await other.button("Challenge at Motocross").click();
  await other.sees("track: canyon");

  await admin.open("/admin/maps");
  await admin.button("Offer in the lobby").click();
  await admin.submit("Offer", { name: "The oval" });
  await admin.button("Withdraw").waitFor();
  await admin.shoot("console-maps");
  for (const name of ["Canyon", "Pines"]) await untick(name);
  await other.link("Play").click();
  await other.page.getByRole("button", { name: "The oval", pressed: true }).waitFor();
  expect(await other.button("Canyon").count()).toBe(0);

  await admin.button("Withdraw").click();
  await admin.button("Offer in the lobby").waitFor();
  await admin.insist("Delete");
  await admin.sees("No uploads.");
  await other.open("/");
  await other.button("Add a track…").waitFor();
  await other.page.getByRole("button", { name: "Meadow", pressed: true }).waitFor();
});

test("a member downloads their data, and erasing it signs every tab out", async () => {
  const member = await visit();
  member.excused = /status of 40[13]/;
  await member.register("Leaver", PASSWORD);
  const headers = { Authorization: `Bearer ${await member.token()}` };
  const download = member.page.waitForEvent("download");
  await member.button("Download my data").click();
  const data = JSON.parse(readFileSync(await (await download).path(), "utf8"));
  expect(JSON.stringify(data)).toContain("Leaver");

  const tab = await member.page.context().newPage();
  await tab.goto("/");
  await tab.locator(".me").getByText("Leaver").waitFor();
  await member.button("Erase my account").click();
  await member.submit("Erase for good", { password: "not the password" });
  await member.page.locator("dialog .problem").waitFor();
  await member.shoot("erase");
  await member.submit("Erase for good", { password: PASSWORD });
  await member.sees("Your account is erased");
  for (const page of [member.page, tab]) {
    await page.locator(".me .tag.guest").waitFor();
    await expect.poll(() => page.locator(".banner").allInnerTexts()).toEqual([]);
  }
  expect((await fetch(`${host.origin}/api/account`, { headers })).status).toBe(401);
});
