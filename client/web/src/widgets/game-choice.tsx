import { playable } from "../games/catalogue";
import type { Game } from "../games/game";
import { Choice } from "./choice";

/** Shown only where there is more than one game to choose from. */
export function GameChoice({ game, choose }: { game: Game; choose(game: Game): void }) {
  const choices = playable.value.map((value) => ({ value, label: value.title }));
  return (
    choices.length > 1 && <Choice label="Game" choices={choices} value={game} choose={choose} />
  );
}
