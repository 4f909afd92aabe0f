import { expect } from "vitest";
import { awaitTurn } from "./table";
import type { Visitor } from "./visitor";

/** Gives the paths of their profiles. */
export function acquaint(first: Visitor, second: Visitor): Promise<[string, string]> {
  return Promise.all([first.profilePath(), second.profilePath()]);
}

export async function challengeToRematch(first: Visitor, second: Visitor): Promise<void> {
  const [, profile] = await acquaint(first, second);
  const challenge = async () => {
    await first.open(profile);
    await first.button("Challenge at Carcassonne").click();
    await second.sees("challenges you to Carcassonne");
  };
  await challenge();
  await expect.poll(() => second.page.title(), { timeout: 20_000 }).toBe("1 invitation · Bastide");
  await second.button("Decline").click();
  await first.sees("the challenge was declined");

  await challenge();
  await first.button("Cancel the challenge").click();
  await second.sees("has cancelled their challenge");
  expect(await second.button("Accept").count()).toBe(0);
  await second.button("OK").click();

  await challenge();
  await second.button("Accept").click();
  await awaitTurn(first.page);
  await second.insist("Resign");
  await first.sees("Decided by resignation");
  const played = first.page.url();

  await first.button("Rematch").click();
  await first.sees("Your rematch to");
  await first.link("Leaderboard").click();
  await second.button("Decline").click();
  await first.sees("has declined your rematch");

  await first.link("Play").click();
  await first.button(/^Quick match/).click();
  await first.sees("Looking for an opponent");
  await first.page.goBack();
  await first.page.goBack();
  await first.page.goBack();
  expect(first.page.url()).toBe(played);
  await first.button("Rematch").click();
  await second.button("Accept the rematch").waitFor();
  await first.button("Cancel the match").click();
  expect(await first.page.getByText("Looking for an opponent").count()).toBe(0);
  await second.button("Rematch").click();
  await first.button("Accept").click();
  await awaitTurn(second.page);
  await first.button("Resign").waitFor();
  expect(new URL(first.page.url()).pathname).toBe(new URL(second.page.url()).pathname);
  await second.insist("Resign");
  await first.sees("You win");
}

/** It ends in the match, at the first turn of `first`. */
export async function startedWhileAway(first: Visitor, second: Visitor): Promise<void> {
  await first.link("Play").click();
  await first.button(/^Play a friend/).click();
  const link = new URL(await first.page.getByLabel("Invitation link").inputValue());
  await first.link("Leaderboard").click();
  await second.open(link.pathname + link.search);
  await second.button("Take a seat").click();
  await second.sees("to come. No clock runs until then");
  await first.region("Waiting for you").getByText("Your match has started").waitFor();
  await expect.poll(() => first.page.title(), { timeout: 20_000 }).toBe("Your turn · Bastide");
  await first.shoot("called-back");
  await second.shoot("held");
  await first.link("Go to the game").click();
  await awaitTurn(first.page);
  await second.button("Resign").waitFor();
}
