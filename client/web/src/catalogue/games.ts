// Lists the games that the server hosts, and remembers which one is chosen.
import { computed, signal } from "@preact/signals";
import type { GameInfo } from "../generated/protocol";
import { server } from "../state/client";
import { Stored } from "../state/stored";
import { spelled } from "../widgets/format";
import { type Game, titled } from "./game";
import { scoreLine } from "./outcome";

export const BOTS_ONLY = "This real-time game has no screen here, so only bots can play it.";
const MOST_SIZES = 8;

/** The games that have a folder in `games`. */
export const registered = signal<Game[]>([]);

/** Describes a game that has no folder by what the server says of it. */
function generic({ name, seating: { min, max }, real_time }: GameInfo): Game {
  return {
    name,
    title: titled(spelled(name)).label,
    tagline: real_time ? BOTS_ONLY : "Take turns, choosing each move from a list.",
    options: [],
    sizes: Array.from({ length: Math.min(max - min + 1, MOST_SIZES) }, (_, more) => min + more),
    outcome: scoreLine,
    botsOnly: real_time,
  };
}

/** The games that the server hosts, those with a folder first. */
export const hostedGames = computed(() => {
  const own = registered.value.filter(({ name }) => !server.value || hosting(name));
  const others = server.value?.games.filter(({ name }) => own.every((it) => it.name !== name));
  return [...own, ...(others ?? []).map(generic)];
});

export function findGame(name: string): Game | undefined {
  return [...registered.value, ...hostedGames.value].find((game) => game.name === name);
}

export function gameTitle(name: string): string {
  return findGame(name)?.title ?? name;
}

/** What the server says of a game. */
export function hosting(name: string): GameInfo | undefined {
  return server.value?.games.find((game) => game.name === name);
}

const stored = new Stored("game");
const chosenName = signal(stored.get());

/** The game that the lobby and the leaderboard show. */
export const chosenGame = computed(
  () => hostedGames.value.find(({ name }) => name === chosenName.value) ?? hostedGames.value[0],
);

export function chooseGame({ name }: Game): void {
  chosenName.value = name;
  stored.set(name);
}
