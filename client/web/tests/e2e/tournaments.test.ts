import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { site } from "./site";
import { awaitTurn, playOn } from "./table";
import { createTournament, isCalled, shownTable } from "./tournament";
import type { Visitor } from "./visitor";

const PASSWORD = "a walled town";
const TITLE = "<b>Spring</b> cup";
const WAIT = { timeout: 20_000 };
const { host, visit } = site();

async function download(visitor: Visitor, label: string): Promise<string[]> {
  const [file] = await Promise.all([
    visitor.page.waitForEvent("download"),
    visitor.button(label).click(),
  ]);
  return readFileSync(await file.path(), "utf8")
    .trim()
    .split("\n");
}

function overflowPx({ page }: Visitor): Promise<number> {
  return page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
}

test("a member makes a private tournament, and a guest on a phone plays it against a bot", async () => {
  const [member, guest] = await Promise.all([
    visit(),
    visit("/tournaments", { viewport: { width: 360, height: 740 } }),
  ]);
  member.excused = guest.excused = /status of 4\d\d/;
  await guest.button("New tournament").click();
  await guest.link("Register or log in").waitFor();
  await member.register("Ada", PASSWORD);
  await member.link("Tournaments").click();
  await member.button("New tournament").click();
  for (const choice of ["Round robin", "Only with the code", "At a set time"])
    await member.button(choice).click();
  await member.page.getByText("More settings").click();
  await member.submit("Create", {
    title: TITLE,
    rounds: "2",
    rest_s: "0",
    start: "2999-01-01T10:00",
  });
  await member.page.getByRole("dialog").getByRole("alert").waitFor();
  await member.shoot("tournament-form");
  await member.button("When I say").click();
  await member.submit("Create", {});
  await member.page.getByRole("heading", { name: TITLE }).waitFor();
  await member.sees("Round robin, 2 rounds");

  const command = await member.page.getByLabel("Command for a bot").inputValue();
  host.startBot("Robot", ...command.slice(command.indexOf("--tournament")).split(" "));
  const link = new URL(await member.page.getByLabel("Link to the tournament").inputValue());
  await guest.open(link.pathname);
  await guest.submit("Open", { code: "wrong" });
  await guest.sees("That is not its code.");
  await guest.submit("Open", { code: String(link.searchParams.get("code")) });
  await guest.button("Enter").click();
  await guest.button("Take a break").click();
  await guest.button("Come back").click();
  await guest.sees("You are in.");
  await member.sees("2 entrants");
  await member.button("Start now").click();

  const played = new Set<string>();
  await isCalled(guest, played);
  await playOn(guest.page, 1);
  await member.region("In play").getByRole("link", { name: "Watch" }).click();
  await member.link("Tournament").click();
  await guest.insist("Resign");
  await isCalled(guest, played);
  await awaitTurn(guest.page);
  await guest.insist("Resign");
  await guest.link("Back to the tournament").waitFor();
  expect(await guest.button("Rematch").count()).toBe(0);
  await guest.link("Back to the tournament").click();
  await guest.sees("It is over.");
  await guest.sees("You are 2nd, with 0 points");
  expect(await overflowPx(guest)).toBe(0);

  await member.sees("Finished");
  expect((await shownTable(member, "Points", "W–T–L"))[0]).toEqual(["Robot", "2", "2–0–0"]);
  expect((await download(member, "Table as CSV"))[1]).toContain("Robot");
  expect((await download(member, "Games as CSV")).length).toBeGreaterThan(2);
  await member.button("Crosstable").click();
  await member.shoot("tournament-finished");
  await member.page.locator(".crosstable").getByTitle("Lost against Robot").first().click();
  await member.sees("Decided by resignation");
});

test("whoever does not come forfeits and can come back, and the projector stays put", async () => {
  const [member, guest] = await Promise.all([visit(), visit()]);
  await member.register("Berta", PASSWORD);
  const spec = { title: "Club night", system: "arena", arrival_s: 6, rest_s: 0 } as const;
  const { id } = await createTournament(host, member, spec);
  await guest.open("/");
  await guest.region("Tournaments").getByText("Club night").click();
  await guest.button("Enter").click();
  await guest.sees("You are in.");
  await guest.link("Projector view").click();
  await guest.sees(`${host.origin}/tournaments/${id}`);
  expect(await guest.page.getByRole("navigation").count()).toBe(0);
  await member.open(`/tournaments/${id}`);
  await member.button("Enter").click();
  await member.button("Start now").click();

  await member.sees("They forfeit in");
  expect(await member.button("Call off").count()).toBe(0);
  await guest.region("In play").getByText("Berta").waitFor();
  await guest.shoot("tournament-projector");
  await member.sees(/^Guest: .* did not come in time, and forfeited/);
  await member.shoot("tournament-no-show");
  expect(guest.page.url()).toContain("/projector");
  await member.link("Back to the tournament").click();
  await member.sees("You are 1st, with 1 point");
  await member.page.getByRole("columnheader", { name: "Missed" }).waitFor();
  await member.shoot("tournament-table");
  await member.button("Pause").click();
  await member.sees("Nobody is paired until the organiser goes on.");
  await guest.link("Back to the tournament").click();
  await guest.sees("You missed a game");
  await guest.button("Come back").click();
  await guest.button("Take a break").waitFor();
  await guest.link("Leaderboard").click();
  await member.button("Resume").click();
  await guest.region("Your tournament game").waitFor();
  await guest.region("Your tournament game").getByRole("link", { name: "Go to the game" }).click();

  await member.button("Resign").waitFor();
  await member.link("Tournament").click();
  await member.page.getByRole("row", { name: /guest/ }).getByText("Remove").click();
  await member.submit("Remove", {});
  await member.button("Readmit").waitFor();
  await member.insist("Call off");
  await guest.link("Back to the tournament").click();
  await guest.sees("Called off");
  await guest.link("Tournaments").click();
  await expect.poll(() => guest.region("Past").textContent(), WAIT).toContain("Club night");
  await guest.shoot("tournaments");
});
