import { beforeAll, expect, test } from "vitest";
import { LAN_NAME, site } from "./site";
import { awaitTurn, playBot, playOn } from "./table";
import type { Visitor } from "./visitor";

const { host, visit } = site();
const PASSWORD = "walls and meadows";
const address = () => `${LAN_NAME}:${new URL(host.origin).port}`;

beforeAll(async () => {
  await host.retire();
  await host.start("--advertise", address());
});

function visitFromAfar(path: string, scheme = "http"): Promise<Visitor> {
  return visit(path, { baseURL: `${scheme}://${address()}`, ignoreHTTPSErrors: true });
}

/** Reloads with no more stored than an earlier release kept, and collects all that the page sends. */
async function returnWith({ page }: Visitor, token: string | null): Promise<string[]> {
  await page.evaluate((token) => {
    localStorage.clear();
    localStorage.setItem("bastide.token", String(token));
  }, token);
  const sent: string[] = [];
  page.on("request", (request) => sent.push(JSON.stringify(request.headers())));
  page.on("websocket", (socket) => socket.on("framesent", (it) => sent.push(String(it.payload))));
  await page.reload();
  return sent;
}

test("a guest plays over plain HTTP, and is sent to HTTPS for a password", async () => {
  const guest = await visitFromAfar("/");
  await playBot(guest);
  await playOn(guest.page, 1);
  await guest.page.locator(".me").click();
  await guest.sees("may warn you once about the certificate");
  expect(await guest.page.locator("[type=password]").count()).toBe(0);
  await guest.shoot("plain-account");
  await guest.link("Open this page over HTTPS").click();
  await guest.submit("Register", { name: "Remote", new: PASSWORD });
  await guest.button("Log out").waitFor();
  expect(guest.page.url()).toBe(`https://${address()}/account`);
});

test.each(["WebTransport", "WebSocket"])(
  "a member plays over %s from a page with the server's own certificate",
  async (transport) => {
    const member = await visitFromAfar(`/?transport=${transport.toLowerCase()}`, "https");
    await member.register(transport, PASSWORD);
    await member.link("Play").click();
    await playBot(member);
    await playOn(member.page, 1);
    expect(await awaitTurn(member.page)).toBe(true);
    expect(await member.transport()).toBe(transport);
  },
);

test("a guest of an earlier release carries on, and is asked only once", async () => {
  const guest = await visitFromAfar("/");
  const profile = await guest.profilePath();
  await returnWith(guest, await guest.token());
  await guest.button("I was a guest").waitFor();
  await guest.shoot("plain-question");
  await guest.button("I was a guest").click();
  expect(await guest.profilePath()).toBe(profile);
  await guest.page.reload();
  expect(await guest.profilePath()).toBe(profile);
});

test("a member's token of an earlier release is never sent", async () => {
  const member = await visit();
  await member.register("Earlier", PASSWORD);
  const [token, returner] = [await member.token(), await visitFromAfar("/insights")];
  const sent = await returnWith(returner, token);
  await returner.button("I was logged in").click();
  await returner.link("Your profile and history").click();
  await returner.sees("No matches yet.");
  await returner.open("/insights");
  await returner.region("Players").waitFor();
  expect(sent.join()).toContain("Bearer");
  expect(sent.join()).not.toContain(token);
});
