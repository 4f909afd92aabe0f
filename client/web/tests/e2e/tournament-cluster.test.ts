import { execFileSync } from "node:child_process";
import { afterAll, expect, test } from "vitest";
import { Host } from "./host";
import { startPostgres } from "./postgres";
import { site } from "./site";
import { awaitTurn, playOn } from "./table";
import { createTournament, isCalled, readTournament, shownTable } from "./tournament";
import type { Visitor } from "./visitor";

const BOTS = 64;
const ENTRANTS = BOTS + 2;
const ROUNDS = 6;
const WAIT = { timeout: 90_000, interval: 200 };

const postgres = await startPostgres();
const settings = `database = "${postgres.url}"`;
const second = new Host(settings);
afterAll(async () => {
  await second.stop();
  postgres.stop();
});
const { host: first, visit } = site(settings);

/** A seat of one of the tournament's matches, as the database has it. */
interface SeatRow {
  pairing: number;
  match: string;
  status: string;
  name: string;
  rank: number;
  retired: string | null;
}

function storedSeats(id: string): SeatRow[] {
  const query = `SELECT json_agg(row) FROM (
    SELECT t.pairing, m.id AS match, m.status, p.name, s.rank, s.retired
    FROM tournament_matches t JOIN matches m ON m.id = t.match_id
    JOIN seats s ON s.match_id = m.id JOIN players p ON p.id = s.player_id
    WHERE t.tournament = '${id}') row`;
  return JSON.parse(execFileSync("psql", [postgres.url, "-XAtc", query], { encoding: "utf8" }));
}

/** Each entrant's name, points and Buchholz, with the names of their opponents. */
function reckon(seats: SeatRow[]) {
  const rival = (own: SeatRow) => seats.find((it) => it.match === own.match && it !== own) ?? own;
  const seatsOf = (name: string) => seats.filter((it) => it.name === name);
  const sum = (parts: number[]) => parts.reduce((a, b) => a + b, 0);
  const points = (name: string) =>
    sum(seatsOf(name).map((own) => (Math.sign(rival(own).rank - own.rank) + 1) / 2));
  return [...new Set(seats.map(({ name }) => name))].map((name) => {
    const met = seatsOf(name).map((own) => rival(own).name);
    return { met, line: [name, points(name), sum(met.map(points))].join() };
  });
}

/** It does so on its own turn, so that two who have met do not both resign. */
async function resign(visitor: Visitor): Promise<void> {
  if (await awaitTurn(visitor.page)) await visitor.insist("Resign");
  await visitor.region("Result").waitFor();
}

test("a Swiss of 64 bots and two people outlives both of its nodes, and its table is right", async () => {
  await second.start();
  const people = await Promise.all([visit(), visit("/", { baseURL: second.origin })]);
  const [organiser] = people;
  await organiser.register("Organiser", "a walled town");
  const spec = { title: "Open", system: "swiss", rounds: ROUNDS, rest_s: 1 } as const;
  const { id } = await createTournament(first, organiser, spec);
  for (let bot = 0; bot < BOTS; bot++)
    (bot % 2 === 0 ? first : second).startBot(`Bot ${bot}`, "--tournament", id);
  const everyone = (act: (visitor: Visitor) => Promise<unknown>) => Promise.all(people.map(act));
  await everyone(async (visitor) => {
    visitor.excused = /net::ERR_|WebTransport|WebSocket|status of 503/;
    visitor.others.push(first.origin, second.origin);
    await visitor.open(`/tournaments/${id}`);
    await visitor.button("Enter").click();
  });
  const read = (node: Host) => readTournament(node, id);
  await expect.poll(async () => (await read(second)).tournament.entrants, WAIT).toBe(ENTRANTS);
  await organiser.button("Start now").click();

  const played = new Map(people.map((visitor) => [visitor, new Set<string>()]));
  for (let round = 1; round <= ROUNDS; round++) {
    await everyone(async (visitor) => {
      await isCalled(visitor, played.get(visitor) ?? new Set(), WAIT.timeout);
      await playOn(visitor.page, 1);
    });
    if (round === 2) {
      // The oldest node leads. Its replacement has its address, because a page may connect only to
      // the addresses that the cluster had when it was loaded.
      await first.crash();
      await first.start();
      await everyone((visitor) => playOn(visitor.page, 1));
    }
    if (round === 4) {
      // The people's games are the last, so that the round ends as they resign.
      const botsPlaying = async () => {
        const { standings, open_games } = await read(first);
        const bots = standings.filter((it) => it.player.kind === "bot").map((it) => it.entrant);
        return open_games.some(({ seats }) => seats.every((it) => bots.includes(it.entrant)));
      };
      await expect.poll(botsPlaying, WAIT).toBe(false);
    }
    await everyone(resign);
    if (round === 4) await second.crash();
  }
  await expect.poll(async () => (await read(first)).tournament.status, WAIT).toBe("finished");

  const seats = storedSeats(id);
  const finished = seats.filter(({ status }) => status === "finished");
  const games = (ROUNDS * ENTRANTS) / 2;
  expect(new Set(seats.map(({ pairing }) => pairing)).size).toBe(games);
  expect(new Set(finished.map(({ pairing }) => pairing)).size).toBe(games);
  expect(finished).toHaveLength(2 * games);
  expect(seats.filter(({ retired }) => retired === "forfeited")).toEqual([]);
  const reckoned = reckon(finished);
  expect(reckoned.map(({ met }) => new Set(met).size)).toEqual(Array(ENTRANTS).fill(ROUNDS));

  const { standings, tournament } = await read(first);
  expect(tournament.games).toBe(games);
  expect(standings.filter(({ state }) => state !== "active")).toEqual([]);
  const table = standings.map((it) => [it.player.name, it.points, it.buchholz].join());
  expect(table.toSorted()).toEqual(reckoned.map(({ line }) => line).sort());
  await everyone(async (visitor) => {
    await visitor.link("Back to the tournament").click();
    await visitor.sees("It is over.");
    const top = await shownTable(visitor, "Points", "Buchholz");
    await visitor.region("Standings").getByRole("button", { name: "Next" }).click();
    await visitor.sees(`51–${ENTRANTS} of ${ENTRANTS}`);
    const rest = await shownTable(visitor, "Points", "Buchholz");
    // The viewer's own line is on both pages.
    expect(new Set([...top, ...rest].map(String))).toEqual(new Set(table));
  });
}, 300_000);
