// Lists the copies of each tile that have not been shown yet, set by set.
import { Fragment } from "preact";
import type { View } from "../../generated/carcassonne";
import { TilePicture } from "./art/tile-face";
import { SETS } from "./sets";
import { tilesOf } from "./tiles";

export function Deck({ remaining, options }: Pick<View, "remaining" | "options">) {
  const { expansions: sets = [], hand, next_tile } = options;
  return (
    <>
      {(hand === 3 || next_tile) && (
        <p class="deck-note quiet">These include the tiles in every hand, yours too.</p>
      )}
      {[undefined, ...sets].map((set) => (
        <Fragment key={set ?? "base"}>
          {set && <h2 class="deck-note">{SETS[set].title}</h2>}
          <ul class="deck">
            {tilesOf(sets)
              .filter((spec) => spec.set === set)
              .map(({ id }) => (
                <li key={id} class={remaining[id] ? undefined : "spent"}>
                  <TilePicture tile={id} rot={0} />× {remaining[id] ?? 0}
                </li>
              ))}
          </ul>
        </Fragment>
      ))}
    </>
  );
}
