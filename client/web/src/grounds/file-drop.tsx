// Takes files that are dropped anywhere on the page, and hands them to the game that they are for.
import { signal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import type { Game } from "../catalogue/game";
import { chooseGame, chosenGame, hostedGames } from "../catalogue/games";

/** The files of the import that is being prepared, and its game's name. */
export const importing = signal<{ game: string; files: File[] } | null>(null);

/** An import that is open takes them. Else their names decide, and else the game that is shown. */
function gameFor(files: File[]): Game | undefined {
  const games = [chosenGame.value ?? [], hostedGames.value].flat().filter((it) => it.grounds);
  return (
    games.find(({ name }) => name === importing.value?.game) ??
    games.find(({ grounds }) => files.some(({ name }) => grounds?.files.test(name))) ??
    games[0]
  );
}

function take(files: File[]): void {
  const game = gameFor(files);
  if (!game || files.length === 0) return;
  chooseGame(game);
  importing.value = { game: game.name, files: [...(importing.value?.files ?? []), ...files] };
}

export function FileDrop() {
  const [hovering, setHovering] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const on = (type: "dragover" | "dragleave" | "drop", handle: (event: DragEvent) => void) => {
      const listener = (event: DragEvent) => {
        if (!event.dataTransfer?.types.includes("Files") || !gameFor([])) return;
        event.preventDefault();
        handle(event);
      };
      addEventListener(type, listener, { signal: listening.signal });
    };
    on("dragover", () => setHovering(true));
    on("dragleave", ({ relatedTarget }) => setHovering(relatedTarget !== null));
    on("drop", ({ dataTransfer }) => {
      setHovering(false);
      take([...(dataTransfer?.files ?? [])]);
    });
    return () => listening.abort();
  }, []);
  const nouns = hostedGames.value.flatMap(({ grounds }) => grounds?.noun ?? []);
  return hovering ? <p class="drop-hint">Drop files to add a {nouns.join(" or a ")}</p> : null;
}
