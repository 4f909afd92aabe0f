import { expect, test } from "vitest";
import { site } from "./site";
import { playBot, playOn } from "./table";

const { host, visit } = site();

test("the insights page shows types, a player's states, the model and the city's heat", async () => {
  const visitor = await visit("/insights/urban");
  await visitor.sees("Nobody has played this game here yet.");
  await visitor.sees(/Trained on bot personas/);
  await visitor.region("The model").getByRole("button", { name: "socialiser" }).click();
  await visitor.page.getByRole("img", { name: "The states of socialiser" }).waitFor();

  const options = ["scenario=roam", "citizens=200", "time_limit_s=120"].flatMap((it) => [
    "--set",
    it,
  ]);
  await host.playMatch(
    "urban",
    "--bots",
    "killer,socialiser",
    "--copies",
    "2",
    "--fast",
    "--seed",
    "1",
    ...options,
  );
  await visitor
    .region("Players")
    .getByRole("link", { name: /^killer 2/ })
    .click();
  const player = visitor.region("One player");
  await player.getByRole("link", { name: /^killer 2/ }).waitFor();
  await player
    .getByRole("list", { name: "The actions of a match" })
    .getByTitle(/^State \d/)
    .getByText("attack")
    .first()
    .waitFor();
  await visitor.page.getByRole("img", { name: /each type over time/ }).waitFor();

  await visitor.page.reload();
  await player.getByRole("link", { name: /^killer 2/ }).waitFor();
  const heat = visitor.page.getByRole("img", { name: "A heat map of the actions" });
  const hotPixels = () =>
    heat.evaluate((canvas: HTMLCanvasElement) => {
      const data =
        canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height).data ?? [];
      let count = 0;
      for (let at = 0; at < data.length; at += 4)
        count += Number((data[at] ?? 0) - (data[at + 2] ?? 0) > 90);
      return count;
    });
  const streets = visitor.page.getByRole("combobox", { name: "Streets" });
  await visitor.sees(/rank correlation with these actions is -?\d\.\d\d, over \d+ lines/);
  await expect.poll(hotPixels).toBeGreaterThan(0);
  await heat.scrollIntoViewIfNeeded();
  await visitor.shoot("insights-streets");
  const withLines = await hotPixels();
  await streets.selectOption("Plain streets");
  await expect.poll(hotPixels).not.toBe(withLines);
  await expect.poll(hotPixels).toBeGreaterThan(0);
  const all = await hotPixels();
  await visitor.page.getByRole("combobox", { name: "Action" }).selectOption("attack");
  await expect.poll(hotPixels).toBeLessThan(all);
  const services = visitor.page.getByRole("table", { name: "Where citizens go" });
  expect(Number(await services.locator("td").nth(1).innerText())).toBeGreaterThan(0);
  await services.scrollIntoViewIfNeeded();
  await visitor.shoot("insights");
});

test("a person's insights are for them and the admins", async () => {
  const [person, stranger] = [await visit(), await visit()];
  await person.rename("Studied");
  const path = (await person.profilePath()).replace("/p/", "/insights/carcassonne/");
  await person.link("Play").click();
  await playBot(person);
  await playOn(person.page, 3);
  await person.insist("Resign");
  await person.open(path);
  await person.region("One player").getByRole("link", { name: "Studied" }).waitFor();
  const row = person.region("Players").getByRole("link", { name: "Studied" });
  await row.getByText("unknown").waitFor();
  await row.getByText("too few actions").waitFor();
  await person.sees("They have not done enough yet");

  stranger.excused = /403/;
  await stranger.open(path);
  await stranger.sees("shown only to them and to the admins");
  await stranger.submit("Find", { name: "Studied" });
  await stranger.region("Players").getByText("private").waitFor();
  expect(await stranger.link("Show").count()).toBe(0);
  await stranger.shoot("insights-private");

  await stranger.register("Admin", "walls and meadows");
  await host.grantAdmin("Admin");
  await stranger.open(path);
  await stranger.region("One player").getByRole("link", { name: "Studied" }).waitFor();
});
