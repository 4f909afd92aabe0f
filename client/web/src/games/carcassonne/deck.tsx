// Lists the copies of each tile that are still to be drawn.
import { TILES, type View } from "../../generated/carcassonne";
import { TilePicture } from "./art/tile-face";

export function Deck({ remaining }: Pick<View, "remaining">) {
  return (
    <ul class="deck">
      {TILES.map(({ id }) => (
        <li key={id} class={remaining[id] ? undefined : "spent"}>
          <TilePicture tile={id} rot={0} />× {remaining[id] ?? 0}
        </li>
      ))}
    </ul>
  );
}
