// Draws a goods token by itself, as it is marked on the tiles.
import type { Goods } from "../../../generated/carcassonne";
import { GOODS_MARKS } from "./figures";

export function GoodsIcon({ goods }: { goods: Goods }) {
  return (
    <svg class="goods-icon" viewBox="-10.5 -10.5 21 21" role="img" aria-label={goods}>
      {GOODS_MARKS[goods].map((layer, i) => (
        <path key={i} {...layer} d={`M0 0${layer.d}`} />
      ))}
    </svg>
  );
}
