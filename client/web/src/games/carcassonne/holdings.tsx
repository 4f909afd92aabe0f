// Shows what a seat has off the board: its followers, its special pieces and its goods.
import type { Seat } from "../../generated/protocol";
import { count } from "../../widgets/format";
import { GoodsIcon } from "./art/goods-icon";
import { MeepleIcon } from "./art/meeple";
import { GOODS, type SpecialPiece } from "./sets";
import type { Scene } from "./timeline";
import { PIECE_TITLES } from "./wording";

interface Props {
  scene: Scene;
  seat: Seat;
}

export function Supply({ scene, seat }: Props) {
  return (
    <span class="supply" title={`${count(scene.supply[seat] ?? 0, "follower")} in hand`}>
      <MeepleIcon seat={seat} />× {scene.supply[seat]}
    </span>
  );
}

export function Holdings({ scene, seat, pieces }: Props & { pieces: SpecialPiece[] }) {
  return (
    <small class="holdings">
      {pieces.map((piece) => {
        const inHand = scene.pieces?.[piece]?.[seat] === 1;
        const label = `${PIECE_TITLES[piece]} ${inHand ? "in hand" : "on the board"}`;
        return (
          <span
            key={piece}
            class={inHand ? "piece" : "piece away"}
            role="img"
            aria-label={label}
            title={label}
          >
            <MeepleIcon seat={seat} piece={piece} />
          </span>
        );
      })}
      {GOODS.map((goods) => {
        const tokens = scene.goods?.[goods]?.[seat];
        return (
          tokens !== undefined && (
            <span key={goods} class="tokens" title={`${tokens} ${goods}`}>
              <GoodsIcon goods={goods} />
              {tokens}
            </span>
          )
        );
      })}
    </small>
  );
}
