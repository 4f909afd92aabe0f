// What a player has chosen in the lobby for their next match of one game.
import { useState } from "preact/hooks";
import type { Game } from "../catalogue/game";
import { hosting } from "../catalogue/games";
import type { Options, SavedScenery } from "../generated/protocol";
import { offeredDefault } from "../grounds/offered";
import { Stored } from "../state/stored";

export type Choices = ReturnType<typeof useChoices>;

/** The ground and the additions, such as expansions, last as long as the tab. */
export function useChoices(game: Game) {
  const keptGround = new Stored(`ground.${game.name}`, "sessionStorage");
  const keptAdditions = new Stored(`additions.${game.name}`, "sessionStorage");
  const [chosen, showChosen] = useState(() => keptAdditions.read<Options>() ?? {});
  const [picked, showGround] = useState(() => keptGround.read<SavedScenery>());
  const additions = (options: Options) =>
    Object.entries(options).filter(
      ([key, value]) =>
        value !== undefined && game.options.some((it) => it.multiple && it.key === key),
    );
  const setChosen = (options: Options) => {
    keptAdditions.set(JSON.stringify(Object.fromEntries(additions(options))));
    showChosen(options);
  };
  const setGround = (scenery: SavedScenery | null) => {
    keptGround.set(scenery && JSON.stringify(scenery));
    showGround(scenery);
  };
  const offered = offeredDefault(game, { ...hosting(game.name)?.options, ...chosen });
  const [builtIn, ground, { grounds }] = [offered.options, picked ?? offered.ground, game];
  const options = grounds && ground ? { ...builtIn, [grounds.option]: ground.name } : builtIn;
  const plan = { game: game.name, options, scenery: ground?.scenery ?? null };
  const isPlain = !picked && additions(options).length === 0;
  return { builtIn, ground, plan, isPlain, setChosen, setGround };
}
