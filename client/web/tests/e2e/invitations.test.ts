import { expect, test } from "vitest";
import { site } from "./site";
import { acquaint, challengeToRematch, startedWhileAway } from "./social";
import { awaitTurn, playOn } from "./table";

const { visit } = site();
const WAIT = { timeout: 20_000 };
const PHONE = { viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true };

test("a challenge and a rematch are declined, cancelled and accepted, and both sides see it", async () => {
  await challengeToRematch(await visit(), await visit("/?transport=websocket"));
});

test("a match waits for a creator who has left, and calls them back", async () => {
  const [first, second] = [await visit(), await visit()];
  await first.page.addInitScript(() => {
    const heard = { sounds: 0, notes: [] as string[] };
    class Recorded {
      static permission = "granted";
      constructor(title: string) {
        heard.notes.push(title);
      }
    }
    const { start } = OscillatorNode.prototype;
    OscillatorNode.prototype.start = function (when) {
      heard.sounds++;
      start.call(this, when);
    };
    Object.assign(window, { heard, Notification: Recorded });
    document.hasFocus = () => false;
  });
  await first.open("/");
  await startedWhileAway(first, second);
  const heard = (what: string) => expect.poll(() => first.page.evaluate(`heard.${what}`), WAIT);
  await heard("notes[0]").toBe("Your match has started");
  await heard("sounds").toBeGreaterThan(0);

  await first.link("Your games (1)").click();
  await first.region("Your games").getByText("Your turn").waitFor();
  await first.shoot("your-games");
  await first.page.getByRole("group", { name: "Sound" }).getByText("Off").click();
  await first.page.evaluate("heard.sounds = heard.notes.length = 0");
  await first.link("Resume").click();
  await playOn(first.page, 1);
  await playOn(second.page, 1);
  await heard("notes").toContain("Your turn");
  expect(await first.page.evaluate("heard.sounds")).toBe(0);
});

test("timeouts are announced, and a game clock warns and then forfeits", async () => {
  const [first, second] = [await visit(), await visit()];
  const [, profile] = await acquaint(first, second);
  await first.open(profile);
  await first.button("Choose the rules of Carcassonne").click();
  await first.button("For the whole game").click();
  await first.page.getByLabel("Or type").fill("ten");
  await first.button("Challenge").click();
  await first.sees("such as 10+5");
  await first.page.getByLabel("Or type").fill("0.15+60");
  await first.shoot("challenge");
  await first.button("Challenge").click();
  await second.sees("clock 0.15+60");
  await second.button("Accept").click();
  await playOn(first.page, 1);
  await first.link("Leaderboard").click();
  await second.sees("Your time is running low");
  await second.sees("Decided on time");
  await second.shoot("flagged");
  await first.sees("Your match of Carcassonne is won (on time)");

  // No preset is short enough to wait for.
  await first.page.routeWebSocket(/ws$/, (page) => {
    const server = page.connectToServer();
    page.onMessage((text) => server.send(String(text).replace('"turn_ms":null', '"turn_ms":2500')));
  });
  await first.open(`${profile}?transport=websocket`);
  await first.button("Challenge at Carcassonne").click();
  await second.button("Accept").click();
  await Promise.all([
    first.sees("You ran out of time, and the server moved for you"),
    second.sees("ran out of time, and the server moved for them"),
  ]);
});

test("a slow game's invitation lasts for days, and a bot is offered only what it plays", async () => {
  const [first, second] = [await visit(), await visit()];
  await second.rename("Slow Tortoise");
  await first.button(/^Create a match/).click();
  await first.button("3 days").click();
  await first.button("Create").click();
  await first.submit("Find", { name: "tortoi" });
  await first.button("Invite").click();
  await first.sees(/expires in 1[34]d/);
  await first.shoot("waiting-room");
  await second.link("Inbox (1)").click();
  await second.shoot("inbox");
  await second.button("Decline").click();
  await first.sees("Declined");
  await first.button("Invite").click();
  await second.button("Accept").waitFor();
  await first.button("Cancel the match").click();
  await second.sees("Cancelled");
  expect(await second.button("Accept").count()).toBe(0);

  await first.region("Bots online").getByRole("link").first().click();
  await first.button("Challenge at Carcassonne").waitFor();
  expect(await first.button(/^Challenge at/).count()).toBe(1);
  await first.shoot("profile-of-a-bot");
});

test("friends see each other's city, a second tab says that it steers, and a block is kept", async () => {
  const [first, second] = [await visit(), await visit("/", PHONE)];
  const [own, profile] = await acquaint(first, second);
  await first.open(profile);
  await first.button("Add friend").click();
  await second.link("Friends (1)").click();
  await second.button("Be friends").click();
  await second.region("Friends").getByText("online").waitFor();
  await first.link("Play").click();
  await first.button(/^Urban/).click();
  await first.button(/^Enter the city/).click();
  await first.button("Leave").waitFor();
  const city = new URL(first.page.url()).pathname;
  await second.button("Join them").waitFor();
  await second.shoot("friends");
  await second.open(city);
  const join = await second.button("Join").boundingBox();
  expect((join?.y ?? 800) + (join?.height ?? 0)).toBeLessThan(800);
  await second.open("/friends");
  await second.button("Join them").click();
  await second.button("Leave").waitFor();
  expect(new URL(second.page.url()).pathname).toBe(city);
  await second.open(own);

  const tab = await first.page.context().newPage();
  await tab.goto(city);
  await first.sees("Another tab or device has taken the controls");
  await first.button("Play here").click();
  await tab.getByText("Another tab or device has taken the controls").waitFor();
  await tab.close();

  await second.insist("Block");
  await second.button("Unblock").waitFor();
  await first.open(profile);
  await first.submit("Send", { text: "hello" });
  await first.sees("does not want to hear from you");
});

test("on a phone the chat shows that it has news, and keeps a draft", async () => {
  const [first, second] = [await visit(), await visit("/", PHONE)];
  await first.button(/^Play a friend/).click();
  await second.open(await first.page.getByLabel("Invitation link").inputValue());
  await second.button("Take a seat").click();
  await awaitTurn(first.page);
  const field = first.page.getByLabel("Say something");
  const tab = (name: string) => first.page.getByRole("tab", { name }).click();
  await tab("Chat");
  await field.fill("half a thought");
  await tab("Rules");
  await first.page.reload();
  await tab("Chat");
  expect(await field.inputValue()).toBe("half a thought");
  await field.press("Enter");
  await second.button("1 new in the chat").click();
  await second.sees("half a thought");
  await second.page.locator(".tabs .unread").waitFor({ state: "detached" });
});
