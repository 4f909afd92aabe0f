import { computed } from "@preact/signals";
import { server } from "../state/client";
import { carcassonne } from "./carcassonne/game";
import type { Game } from "./game";

const GAMES: Game[] = [carcassonne];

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
