import { chooseGame, chosenGame, playable } from "../games/catalogue";
import type { Game } from "../games/game";

interface Props {
  chosen?: Game | undefined;
  choose?(game: Game): void;
}

/** Shown only where there is more than one game to choose from. */
export function GameChoice({ chosen = chosenGame.value, choose = chooseGame }: Props) {
  if (playable.value.length < 2) return null;
  return (
    <nav class="game-choice" aria-label="Games">
      {playable.value.map((game) => (
        <button
          key={game.name}
          type="button"
          aria-pressed={game === chosen}
          onClick={() => choose(game)}
        >
          <span class="cover">
            <game.Cover />
          </span>
          {game.title}
        </button>
      ))}
    </nav>
  );
}
