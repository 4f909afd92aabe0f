import { chooseGame, chosenGame, playable } from "../games/catalogue";

/** Shown only where there is more than one game to choose from. */
export function GameChoice() {
  if (playable.value.length < 2) return null;
  return (
    <nav class="game-choice" aria-label="Games">
      {playable.value.map((game) => (
        <button
          key={game.name}
          type="button"
          aria-pressed={game === chosenGame.value}
          onClick={() => chooseGame(game)}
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
