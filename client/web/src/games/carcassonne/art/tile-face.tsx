// Draws a tile, on the board or by itself.
import { useMemo } from "preact/hooks";
import type { Cell, Tile } from "../../../generated/carcassonne";
import { speakTile } from "../speech";
import { origin, SIZE } from "./geometry";
import { painting } from "./painting";

interface Props {
  tile: Tile;
  rot: number;
}

/** A tile inside an SVG, on its cell. */
export function TileFace({ tile, rot, x, y }: Props & Cell) {
  const layers = useLayers(tile, rot);
  return <g transform={`translate(${origin({ x, y })})`}>{layers}</g>;
}

/** A tile by itself. */
export function TilePicture({ tile, rot }: Props) {
  return (
    <svg
      class="tile-picture"
      viewBox={`0 0 ${SIZE} ${SIZE}`}
      role="img"
      aria-label={`Tile ${tile}: ${speakTile(tile, rot)}`}
    >
      {useLayers(tile, rot)}
    </svg>
  );
}

/** The same nodes each time, which Preact then does not compare. */
function useLayers(tile: Tile, rot: number) {
  return useMemo(() => painting(tile, rot).map((it, i) => <path key={i} {...it} />), [tile, rot]);
}
