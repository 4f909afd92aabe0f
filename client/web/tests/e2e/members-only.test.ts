import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import type { Page, PlayerRecord } from "../../src/generated/protocol";
import { Provider } from "./provider";
import { site } from "./site";
import { playBot } from "./table";
import type { Visitor } from "./visitor";

const PASSWORD = "walls and meadows";
const [strict, liberal] = await Promise.all([Provider.listen(), Provider.listen()]);
afterAll(() => {
  for (const provider of [strict, liberal]) provider.stop();
});

/** Presses `button`, and says who they are at the provider. */
async function signIn(
  visitor: Visitor,
  provider: Provider,
  user: string,
  button = "Sign in with Guild",
): Promise<void> {
  visitor.others.push(provider.issuer);
  await visitor.button(button).click();
  await visitor.page.getByLabel("User", { exact: true }).fill(user);
  await visitor.button("Continue").click();
}

const pathOf = ({ page }: Visitor) => page.url().replace(new URL(page.url()).origin, "");

describe("a server for members only", () => {
  const { host, visit } = site(
    `[accounts]\nmembers_only = true\n${strict.settings("Guild", false)}`,
  );
  let password: string;
  beforeAll(async () => {
    strict.serve(host.origin);
    password = (await host.grantAdmin("Keeper")).trim();
  });

  async function visitAsAdmin(path: string): Promise<Visitor> {
    const admin = await visit(path);
    await admin.submit("Log in", { name: "Keeper", password });
    await admin.ownName.waitFor();
    return admin;
  }

  test("shows an outsider a sign-in page, and a member the page that they asked for", async () => {
    const visitor = await visit("/leaderboard");
    await visitor.sees("ask an admin for an invitation link");
    await visitor.sees("An admin can give you a reset link");
    expect(await visitor.link("Play").count()).toBe(0);
    await visitor.shoot("members-only");
    await visitor.submit("Log in", { name: "Keeper", password });
    await visitor.sees("Nobody has finished a rated match yet.");
    expect(pathOf(visitor)).toBe("/leaderboard");

    await visitor.link("Play").click();
    await playBot(visitor);
    await visitor.insist("Resign");
    await visitor.sees("Decided by resignation");
    await visitor.open(await visitor.profilePath());
    await visitor.region("History").getByText("Lost").waitFor();
    await visitor.open("/account");
    await visitor.button("Log out").click();
    await visitor.sees("Members only");
  });

  test("lets one person in by an invitation link, and back in by a reset link", async () => {
    const admin = await visitAsAdmin("/admin/invitations");
    await admin.submit("Make an invitation link", { text: "for Ada" });
    const invitation = await admin.page.getByLabel("The invitation link").inputValue();
    await admin.sees("1 use left");
    await admin.shoot("console-invitations");

    const ada = await visit(invitation);
    ada.excused = /status of 40[14]/;
    await ada.sees("You are invited");
    await ada.shoot("join");
    await ada.submit("Join", { name: "Ada", new: PASSWORD });
    await ada.button(/^Easy bot/).waitFor();
    expect(pathOf(ada)).toBe("/");
    await ada.open(invitation);
    await ada.sees("This invitation link does not work");
    await ada.shoot("dead-link");

    await admin.link("Players").click();
    await admin.link("Ada").click();
    await admin.button("Make a reset link").click();
    const reset = await admin.page.getByLabel("The reset link").inputValue();
    const elsewhere = await visit(reset);
    elsewhere.excused = ada.excused;
    await elsewhere.sees("It is for Ada");
    await elsewhere.shoot("reset");
    await elsewhere.submit("Set the password", { new: `new ${PASSWORD}` });
    await elsewhere.button(/^Easy bot/).waitFor();
    expect(pathOf(elsewhere)).toBe("/");
    await elsewhere.open(reset);
    await elsewhere.sees("This reset link does not work");

    await ada.link("Log in").click();
    await ada.submit("Log in", { name: "Ada", password: `new ${PASSWORD}` });
    await ada.button("Log out").waitFor();
  });

  test("admits a newcomer from the provider only with an invitation", async () => {
    const bo = await visit("/friends");
    await signIn(bo, strict, "Bo");
    await bo.sees("You need an invitation link");

    await bo.open(await host.invite());
    // The provider remembers them.
    await bo.button("Sign in with Guild").click();
    await bo.sees("Choose your name");
    expect(await bo.page.getByLabel("Name", { exact: true }).inputValue()).toBe("Bo");
    await bo.shoot("newcomer");
    await bo.submit("Become a member", { name: "Bodil" });
    await bo.button(/^Easy bot/).waitFor();

    const elsewhere = await visit("/account");
    await signIn(elsewhere, strict, "Bo");
    await elsewhere.sees("You can sign in here with Guild");
    expect([pathOf(elsewhere), await elsewhere.ownName.innerText()]).toEqual(["/account", "Bodil"]);
    expect(await elsewhere.button("Change the password").count()).toBe(0);
  });
});

describe("a server that admits all whom its provider knows", () => {
  const { host, visit } = site(liberal.settings("Guild", true));
  let adminToken: string | null;
  beforeAll(async () => {
    liberal.serve(host.origin);
    const password = (await host.grantAdmin("Keeper")).trim();
    const admin = await visit("/account");
    await admin.submit("Log in", { name: "Keeper", password });
    await admin.button("Log out").waitFor();
    adminToken = await admin.token();
  });
  beforeEach(() => {
    liberal.wrongClaims = {};
  });

  async function members(): Promise<string[]> {
    const headers = { Authorization: `Bearer ${adminToken}` };
    const answer = await fetch(`${host.origin}/api/admin/players?kind=member`, { headers });
    const { items }: Page<PlayerRecord> = await answer.json();
    return items.map(({ player }) => player.name);
  }

  /** Signs in, and expects a refusal that names its cause, and nothing else to have come of it. */
  async function expectRefusal(visitor: Visitor, cause: RegExp): Promise<void> {
    const [before, token] = [await members(), await visitor.token()];
    visitor.excused = /status of 4\d\d/;
    await signIn(visitor, liberal, "Mallory");
    await visitor.sees("The sign-in did not succeed");
    expect(await visitor.page.locator("main .quiet").innerText()).toMatch(cause);
    expect([await members(), await visitor.token()]).toEqual([before, token]);
  }

  test("lets a guest decline, and then become a member who keeps their history", async () => {
    const guest = await visit();
    const profile = await guest.profilePath();
    guest.others.push(liberal.issuer);
    await guest.button("Sign in with Guild").click();
    await guest.button("Decline").click();
    await guest.sees("It was declined at Guild");
    await guest.shoot("declined");

    await signIn(guest, liberal, "Cy", "Try again");
    await guest.submit("Become a member", {});
    await guest.sees("You are a member");
    expect(await guest.profilePath()).toBe(profile);
    expect(await members()).toContain("Cy");
    await guest.button("Log out").click();
    await guest.sees("You are a guest");
  });

  test("lets a member with a password attach the provider", async () => {
    const member = await visit();
    await member.register("Di", PASSWORD);
    await signIn(member, liberal, "diana", "Attach Guild");
    await member.sees("You can sign in here with Guild");
    await member.shoot("account");
    await member.button("Log out").click();
    await member.sees("You are a guest");
    await member.button("Sign in with Guild").click();
    await member.ownName.getByText("Di", { exact: true }).waitFor();
  });

  test("refuses a wrong state", async () => {
    const visitor = await visit("/account");
    await visitor.page.route("**/api/oidc/start", async (route) => {
      const started = await (await route.fetch()).json();
      const url = new URL(started.url);
      url.searchParams.set("state", "of-another-sign-in");
      await route.fulfill({ json: { ...started, url } });
    });
    await expectRefusal(visitor, /state/i);
  });

  test.each([
    ["nonce", { nonce: "of-another-sign-in" }],
    ["issuer", { iss: "http://127.0.0.1:1" }],
    ["audience", { aud: "another-client" }],
  ])("refuses a well-signed ID token with a wrong %s", async (cause, claims) => {
    liberal.wrongClaims = claims;
    await expectRefusal(await visit("/account"), new RegExp(cause, "i"));
  });

  test("takes a token that was signed anew in the same way, with a harmless claim", async () => {
    liberal.wrongClaims = { preferred_username: "Signed anew" };
    const visitor = await visit("/account");
    await signIn(visitor, liberal, "Eve");
    await visitor.sees("Choose your name");
    expect(await visitor.page.getByLabel("Name", { exact: true }).inputValue()).toBe("Signed anew");
  });
});
