import { describe, expect, test } from "vitest";
import { site } from "./site";
import { awaitTurn } from "./table";

describe("a host in a hurry", () => {
  const { host, visit } = site("[matches]\nturn_ms = 1000\nbot_offer_ms = 100\n");

  test("offers a bot to a lone player, who forfeits by letting the clock run out", async () => {
    const guest = await visit();
    await guest.button(/^Quick match/).click();
    await guest.button(/instead$/).click();
    await guest.sees("forfeits on time");
    await guest.sees("bot wins");
    expect(await guest.page.getByText("Looking for an opponent").count()).toBe(0);
    expect(await guest.page.getByText("has the tile laid").count()).toBeGreaterThan(1);
  });

  test("has a visiting bot decline, which calls the match off and says why", async () => {
    host.startBot("Ponderer");
    const guest = await visit();
    const row = guest.region("Bots online").getByRole("listitem").filter({ hasText: "Ponderer" });
    await row.getByRole("button", { name: "Challenge" }).click();
    await guest.sees("I need 2s for a turn");
    await guest.sees("This match never started");
    await guest.shoot("bot-declined");
  });
});

describe("a host at an IPv6 address", () => {
  const { visit } = site("", "[::1]");

  test.each(["WebTransport", "WebSocket"])("serves a page that plays over %s", async (name) => {
    const guest = await visit(`/?transport=${name.toLowerCase()}`);
    await guest.button(/^Easy bot/).click();
    expect(await awaitTurn(guest.page)).toBe(true);
    expect(await guest.transport()).toBe(name);
  });
});

describe("a host without guests", () => {
  const { visit } = site("[accounts]\nguests = false\n");

  test("shows the lobby to anyone, and lets them play once they have registered", async () => {
    const stranger = await visit();
    await stranger.button(/^Easy bot/).click();
    await stranger.sees("Log in to play");
    await stranger.register("Member", "walls and meadows");
    await stranger.link("Play").click();
    await stranger.button(/^Easy bot/).click();
    expect(await awaitTurn(stranger.page)).toBe(true);
  });
});
