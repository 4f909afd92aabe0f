import { computed, signal } from "@preact/signals";
import type { GameInfo } from "../generated/protocol";
import { server } from "../state/client";
import { Stored } from "../state/stored";
import { carcassonne } from "./carcassonne/game";
import type { Game } from "./game";
import { motocross } from "./motocross/game";
import { urban } from "./urban/game";

const GAMES: Game[] = [carcassonne, motocross, urban];

export function findGame(name: string): Game | undefined {
  return GAMES.find((game) => game.name === name);
}

export function gameTitle(name: string): string {
  return findGame(name)?.title ?? name;
}

/** The games that the server hosts and that have a screen here. */
export const playable = computed(() =>
  GAMES.filter((game) => server.value?.games.some(({ name }) => name === game.name) ?? true),
);

/** What the server says of a game. */
export function hosting(name: string): GameInfo | undefined {
  return server.value?.games.find((game) => game.name === name);
}

const stored = new Stored("game");
const chosenName = signal(stored.get());

/** The game that the lobby and the leaderboard show. */
export const chosenGame = computed(
  () => playable.value.find(({ name }) => name === chosenName.value) ?? playable.value[0],
);

export function chooseGame({ name }: Game): void {
  chosenName.value = name;
  stored.set(name);
}
