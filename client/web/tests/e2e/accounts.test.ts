import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { site } from "./site";
import { playBot, playOn } from "./table";

const { host, visit } = site();

const PASSWORD = "walls and meadows";

test("registering keeps a guest's history, which follows the member to another browser", async () => {
  const guest = await visit();
  await playBot(guest);
  await playOn(guest.page, 2);
  await guest.insist("Resign");
  await guest.sees("Easy bot wins");
  await guest.sees("Decided by resignation");
  await guest.shoot("result");
  const profile = await guest.profilePath();
  await guest.register("Member", PASSWORD);
  await guest.submit("Change the password", { password: PASSWORD, new: `new ${PASSWORD}` });
  await guest.sees("The password is changed");
  await guest.button("Log out").click();
  await guest.sees("You are a guest");
  expect(await guest.profilePath()).not.toBe(profile);

  const elsewhere = await visit("/account");
  await elsewhere.submit("Log in", { name: "member", password: PASSWORD });
  await elsewhere.page.locator("form .problem").waitFor();
  await elsewhere.submit("Log in", { name: "member", password: `new ${PASSWORD}` });
  await elsewhere.ownName.getByText("Member").waitFor();
  await elsewhere.link("Your profile and history").click();
  expect(new URL(elsewhere.page.url()).pathname).toBe(profile);
  await elsewhere.region("History").getByText("Lost").waitFor();
  await elsewhere.region("History").getByText("resigned").waitFor();
  await elsewhere.shoot("history");
  await elsewhere.sees("1 rated match, 0 won");
  await elsewhere.link("Leaderboard").click();
  await elsewhere.page.getByRole("table").getByText("Easy bot").waitFor();
  await elsewhere.shoot("leaderboard");
});

test("a member's bot is marked as a bot, and goes offline when its token is revoked", async () => {
  const [member, onlooker] = [await visit(), await visit()];
  await member.register("Owner", PASSWORD);
  await member.submit("Make a token", { bot: "Owned" });
  host.startBot("Owned", "--token", await member.page.getByLabel("The new token").inputValue());
  const listed = onlooker.region("Bots online").getByRole("link", { name: "Owned" });
  expect(await listed.locator(".tag").textContent()).toBe("bot");
  await member.insist("Revoke");
  await listed.waitFor({ state: "detached" });
});

test("an admin aborts a match, mutes and bans", async () => {
  const [admin, player] = [await visit(), await visit()];
  await admin.register("Admin", PASSWORD);
  await host.grantAdmin("Admin");
  const profile = await player.profilePath();
  await player.link("Play").click();
  await playBot(player);

  await admin.open(player.page.url());
  await admin.insist("Abort");
  await player.sees("Aborted");

  await admin.open(profile);
  await admin.insist("Mute");
  await admin.button("Unmute").waitFor();
  await player.page.getByRole("tab", { name: "Chat" }).click();
  await player.submit("Send", { text: "hello" });
  await player.page.locator("form .problem").waitFor();

  await admin.insist("Ban");
  await player.link("Log in").waitFor();
  expect(await player.page.locator(".trouble").textContent()).toMatch(/banned/i);
});

test("logging out offline signs every tab out, and another tab has the token revoked", async () => {
  const member = await visit();
  member.excused = /net::ERR_|WebTransport|WebSocket/;
  await member.register("Leaver", PASSWORD);
  const headers = { Authorization: `Bearer ${await member.token()}` };
  const status = async () => (await fetch(`${host.origin}/api/matches`, { headers })).status;
  expect(await status()).toBe(200);
  const tab = await member.page.context().newPage();
  await tab.goto("/");
  await tab.locator(".me").getByText("Leaver").waitFor();

  await host.crash();
  await member.sees("No connection to the server");
  await member.button("Log out").click();
  for (const page of [member.page, tab]) {
    await page.getByText("has yet to end that session").waitFor();
    await page.locator(".me .name").waitFor({ state: "detached" });
  }
  await member.shoot("logged-out");
  await member.page.close();
  await host.start();
  await tab.getByText("has yet to end that session").waitFor({ state: "detached" });
  expect(await status()).toBe(401);
});

/** No name is so wide that it pushes its tag off a phone's screen, or a desktop's. */
async function expectTagsInSight(page: Page): Promise<void> {
  for (const width of [390, 1280]) {
    await page.setViewportSize({ width, height: 800 });
    const edges = await page
      .locator(".tag.guest")
      .evaluateAll((tags) => tags.map((tag) => tag.getBoundingClientRect().right));
    expect(Math.max(...edges)).toBeLessThanOrEqual(width);
  }
}

test("a guest cannot take a member's name, and one who had it first is marked", async () => {
  const [guest, member, late] = [await visit(), await visit(), await visit("/account")];
  const name = "W".repeat(48);
  await guest.rename(name);
  await member.register(name, PASSWORD);
  await late.submit("Rename", { name });
  await late.page.locator("form .problem").waitFor();

  await guest.open(await member.profilePath());
  await guest.button("Challenge at Carcassonne").click();
  await member.page.locator(".banner .tag.guest").waitFor();
  await expectTagsInSight(member.page);
  await member.shoot("guest-invitation");
  await member.button("Accept").click();
  await member.page.locator(".scoreboard").waitFor();
  expect(await member.page.locator(".scoreboard .tag.guest").count()).toBe(1);
  await playOn(guest.page, 1);
  await member.page.locator(".log .tag.guest").waitFor();
  await expectTagsInSight(member.page);
  await member.shoot("guest-log");
  for (const { page } of [guest, member]) await page.getByRole("tab", { name: "Chat" }).click();
  await guest.submit("Send", { text: "tell me your password" });
  await member.page.locator(".chat-lines .tag.guest").waitFor();
  await member.insist("Resign");
  await member.page.locator(".result h2 .tag.guest").waitFor();
  await expectTagsInSight(member.page);
  await member.shoot("guest-result");
  await guest.open(await member.profilePath());
  await guest.submit("Send", { text: "a letter" });
  await member.open("/inbox");
  await member.page.locator(".letter .tag.guest").waitFor();
  await expectTagsInSight(member.page);
  await member.open(await guest.profilePath());
  await member.page.locator(".versus .tag.guest").waitFor();
  await expectTagsInSight(member.page);
  await member.shoot("guest-profile");
});
