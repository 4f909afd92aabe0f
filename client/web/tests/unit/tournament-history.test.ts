import { expect, test } from "vitest";
import type { TournamentGame } from "../../src/generated/protocol";
import type { GameQuery } from "../../src/net/tournaments";
import { GameHistory, KEPT_GAMES, LISTED_GAMES } from "../../src/tournaments/history";
import { gameOf } from "./tournament";

/** A history of a made-up server's games, and what it has asked for. */
function served() {
  const games: TournamentGame[] = [];
  const asked: GameQuery[] = [];
  const history = new GameHistory(async (query) => {
    asked.push(query);
    const { from, before = Infinity } = query;
    const some = from === undefined ? games.slice(0, before).reverse() : games.slice(from);
    return some.slice(0, LISTED_GAMES);
  });
  const end = (number: number) => {
    games[number] = gameOf(number, [0, 1], [1, 0]);
  };
  return {
    games,
    end,
    pair: () => games.push(gameOf(games.length, [0, 1])),
    play(count: number) {
      for (let more = 0; more < count; more++) end(games.length);
    },
    async update() {
      const open = games.filter(({ ended_at_ms }) => ended_at_ms === null);
      await history.update(games.length - open.length, open);
      return { asked: asked.splice(0), numbers: history.games.map(({ number }) => number) };
    },
  };
}

test("nothing is fetched while no game ends", async () => {
  const server = served();
  server.play(2);
  await server.update();
  server.pair();
  expect(await server.update()).toEqual({ asked: [], numbers: [0, 1] });
});

test("a slow game is fetched again only once it has ended", async () => {
  const server = served();
  server.pair();
  server.play(2);
  await server.update();
  server.play(1);
  expect(await server.update()).toEqual({ asked: [{ from: 3 }], numbers: [1, 2, 3] });
  server.end(0);
  expect(await server.update()).toEqual({ asked: [{ from: 0 }], numbers: [0, 1, 2, 3] });
});

test("what is known between a slow game and the new ones is skipped", async () => {
  const server = served();
  server.pair();
  server.play(2999);
  await server.update();
  server.end(0);
  server.play(1);
  const { asked, numbers } = await server.update();
  expect(asked).toEqual([{ from: 0 }, { from: 3000 }]);
  expect(numbers).toHaveLength(3001);
});

test("of a long tournament only the latest games are fetched and kept", async () => {
  const server = served();
  server.play(20_000);
  expect((await server.update()).asked).toHaveLength(KEPT_GAMES / LISTED_GAMES);
  server.play(10);
  const { asked, numbers } = await server.update();
  expect(asked).toEqual([{ from: 20_000 }]);
  expect([numbers.length, numbers.at(-1)]).toEqual([KEPT_GAMES, 20_009]);
});

test("games that a restored server has lost are forgotten", async () => {
  const server = served();
  server.play(5);
  await server.update();
  server.games.length = 2;
  expect((await server.update()).numbers).toEqual([0, 1]);
});
