import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { site } from "./site";
import { playBot, playOn } from "./table";

const { host, visit } = site();
const FUNNEL = "/insights/admin/funnel";

test("an admin reads, narrows and downloads the charts that a player is refused", async () => {
  const visitor = await visit("/", { permissions: ["clipboard-read", "clipboard-write"] });
  const { page } = visitor;
  const tabs = page.getByRole("navigation", { name: "Insights" });
  await playBot(visitor);
  await playOn(page, 2);
  await visitor.insist("Resign");
  await visitor.link("Insights").click();
  await visitor.region("The model").waitFor();
  expect(await tabs.count()).toBe(0);
  await visitor.open(FUNNEL);
  await visitor.sees("Only an admin may see these charts.");
  await visitor.button("Log in").waitFor();

  await visitor.register("Admin", "walls and meadows");
  await host.grantAdmin("Admin");
  const steps = page.locator(".chart").first();
  const players = async () => {
    await visitor.open(FUNNEL);
    await steps.waitFor();
    return steps.locator(".bar-line").allTextContents();
  };
  // The one newcomer has taken every step but the last, a second match.
  await expect.poll(players, { timeout: 20_000 }).toEqual([..."1111110"]);
  await steps.getByRole("button", { name: "Show table" }).click();
  await steps.getByRole("columnheader", { name: "share of all" }).waitFor();
  await steps.getByRole("button", { name: "Copy SQL" }).click();
  await visitor.sees("Copied.");
  await visitor.shoot("charts-funnel");

  const sql = await page.evaluate(() => navigator.clipboard.readText());
  const downloading = page.waitForEvent("download");
  await steps.getByRole("button", { name: "Download CSV" }).click();
  const file = readFileSync(await (await downloading).path(), "utf8");
  // SQLite prints a share of 1 as 1.0.
  expect(file).toBe((await host.csv(sql)).replace(/\.0\b/g, ""));

  await visitor.submit("Show these days", { from: "2020-01-01", to: "2020-01-31" });
  await visitor.sees("There is nothing in these days.");
  await tabs.getByRole("link", { name: "Balance" }).click();
  await page.reload();
  await visitor.sees("1 Jan 2020 to 31 Jan 2020");
  expect(new URL(page.url()).search).toBe("?from=2020-01-01&to=2020-01-31&game=carcassonne");

  visitor.excused = /400/;
  await visitor.submit("Show these days", { from: "2020-02-01" });
  await visitor.button("Try again").waitFor();
  await page.goBack();
  await visitor.sees("1 Jan 2020 to 31 Jan 2020");
  expect(await page.getByLabel("From", { exact: true }).inputValue()).toBe("2020-01-01");
});
