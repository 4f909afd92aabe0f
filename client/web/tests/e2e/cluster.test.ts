import { afterAll, expect, test } from "vitest";
import { Host } from "./host";
import { startPostgres } from "./postgres";
import { site } from "./site";
import { challengeToRematch, startedWhileAway } from "./social";
import { awaitTurn, playBot, playOn, tilesLaid } from "./table";

const postgres = await startPostgres();
const settings = `database = "${postgres.url}"`;
const others = [new Host(settings), new Host(settings)] as const;
afterAll(async () => {
  await Promise.all(others.map((node) => node.stop()));
  postgres.stop();
});
const { host, visit } = site(settings);

test("two people at different nodes go from a challenge to a rematch, over HTTPS", async () => {
  await Promise.all(others.map((node) => node.start()));
  const at = async ({ origin }: Host) => {
    const baseURL = origin.replace("http:", "https:");
    const visitor = await visit("/", { baseURL, ignoreHTTPSErrors: true });
    expect(visitor.page.url()).toMatch(/^https:/);
    return visitor;
  };
  const [first, second] = [await at(others[0]), await at(others[1])];
  await first.register("First", "a walled town");
  await challengeToRematch(first, second);
  await startedWhileAway(first, second);
  await first.insist("Resign");
  await first.open(await second.profilePath());
  await first.button("Add friend").click();
  await second.link("Friends (1)").click();
  await second.button("Be friends").click();
  await second.region("Friends").getByText("online").waitFor();
});

test("an admin sees the nodes, and a page outlives the one that served it and the next", async () => {
  const guest = await visit();
  guest.excused = /net::ERR_|WebTransport|WebSocket/;
  guest.others.push(...others.map((node) => node.origin));
  await guest.open("/admin/nodes");
  await guest.sees("Only an admin may use the console.");
  await guest.register("Admin", "a walled town");
  await host.grantAdmin("Admin");
  host.startMatch("motocross", "--bots", "line", "--set", "laps=1");
  await guest.open("/admin/nodes");
  await guest.page.getByRole("cell", { name: "motocross" }).waitFor();
  for (const node of others) await guest.sees(new URL(node.origin).host);
  await guest.shoot("admin");

  await guest.open("/");
  await playBot(guest);
  await playOn(guest.page, 2);
  await awaitTurn(guest.page);
  const arrival = guest.page.waitForResponse((it) => !it.url().startsWith(host.origin));
  await host.crash();
  await arrival;
  await playOn(guest.page, 2);
  await awaitTurn(guest.page);
  await others[0].retire();
  await playOn(guest.page, 2);
  await awaitTurn(guest.page);
  expect(await tilesLaid(guest.page)).toBe(13);
  await guest.link("Leaderboard").click();
  await guest.sees("Nobody has finished a rated match yet.");
});
