import { expect, test } from "vitest";
import type { MatchInfo } from "../../src/generated/protocol";
import { site } from "./site";

const { host, visit } = site();
/** Without a graphics card, each pixel is work for the processor. */
const viewport = { width: 960, height: 600 };

test("allies who win a mission have won, and not tied", async () => {
  const guest = await visit("/", { viewport });
  // A mission goes on after Red resigns, and the lobby offers no short one.
  await guest.page.routeWebSocket("**/ws", (socket) => {
    const server = socket.connectToServer();
    socket.onMessage((it) => {
      const message = typeof it === "string" ? JSON.parse(it) : null;
      const spec = message?.request?.request.create;
      if (spec) spec.options.time_limit_s = 15;
      server.send(spec ? JSON.stringify(message) : it);
    });
  });
  await guest.open("/?transport=websocket");
  await guest.button("Urban agents").click();
  await guest.button(/^Lead Red/).click();
  await guest.insist("Resign");
  await guest.region("Result").getByText("Decided by resignation").waitFor({ timeout: 60_000 });
  await guest.shoot("mission-result");
  const api = guest.page.url().replace(/.*\/m\//, `${host.origin}/api/matches/`);
  const { seats }: MatchInfo = await (await fetch(api)).json();
  const winners = seats.filter(({ rank }) => rank === 1);
  expect(winners).toHaveLength(2);
  await guest.open(`/p/${winners[0].player.id}`);
  expect(await guest.page.locator(".outcome strong").textContent()).toBe("Won");
});

test("a guest's bike is tagged, and a rider past the line is not offered to resign", async () => {
  const [first, second] = [await visit("/", { viewport }), await visit("/", { viewport })];
  // Riding a whole race would take minutes, so the first rider's time is put in on the way.
  await first.page.routeWebSocket("**/ws", (socket) => {
    socket.connectToServer().onMessage((it) => {
      socket.send(typeof it === "string" ? it.replace('"race_ms":null', '"race_ms":61230') : it);
    });
  });
  await first.open("/?transport=websocket");
  await first.button("Motocross").click();
  await first.button(/^Play a friend/).click();
  await second.open(await first.page.getByLabel("Invitation link").inputValue());
  await second.button("Take a seat").click();
  await first.page.getByText("1:01.23").first().waitFor({ timeout: 60_000 });
  await second.button("Resign").waitFor();
  expect(await first.button("Resign").count()).toBe(0);
  expect(await second.page.locator(".name-tags .tag.guest").count()).toBe(2);
}, 180_000);
