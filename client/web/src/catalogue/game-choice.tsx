// Buttons that choose a game, shown only where there is more than one.
import type { Game } from "./game";
import { chooseGame, chosenGame, hostedGames } from "./games";

interface Props {
  chosen?: Game | undefined;
  choose?(game: Game): void;
}

export function GameChoice({ chosen = chosenGame.value, choose = chooseGame }: Props) {
  if (hostedGames.value.length < 2) return null;
  return (
    <nav class="game-choice" aria-label="Games">
      {hostedGames.value.map((game) => (
        <button
          key={game.name}
          type="button"
          aria-pressed={game === chosen}
          onClick={() => choose(game)}
        >
          {game.Cover && (
            <span class="cover">
              <game.Cover />
            </span>
          )}
          {game.title}
        </button>
      ))}
    </nav>
  );
}
