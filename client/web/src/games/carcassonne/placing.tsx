// The part of the board that takes the player's move.
// biome-ignore-all lint/a11y/noStaticElementInteractions: keys and the bar's buttons do all this too
import { useState } from "preact/hooks";
import type { Cell, Follower, Move } from "../../generated/carcassonne";
import { distance } from "../../maths";
import { origin, SIZE } from "./art/geometry";
import { Meeple, PieceSign } from "./art/meeple";
import { spot } from "./art/survey";
import { TileFace } from "./art/tile-face";
import { cellKey, legalCells, place, sameCell, sameSegment, segments } from "./draft";
import { isTouch } from "./gestures";
import type { Hand } from "./hand";
import { KIND_TITLES, PIECE_TITLES } from "./wording";

/** A finger that lands this near a follower's spot means it, and does not turn the tile. */
const FINGER_PX = 22;

/** `abbot` is the cell on which the player's abbot stands. */
export function Placing({ hand, abbot }: { hand: Hand; abbot: Cell | undefined }) {
  const [hovered, hover] = useState<Cell | null>(null);
  const draft = hand.draft.value;
  const cells = hand.sent.value ? [] : legalCells(hand.legal);
  const ghost = hovered && place(hand.legal, hovered, hand.rot.value);
  return (
    <g
      onContextMenu={(event) => {
        event.preventDefault();
        hand.rotate();
      }}
    >
      {cells.map((cell) => (
        <path
          key={cellKey(cell)}
          class="legal"
          data-cell={cellKey(cell)}
          d={`M${origin(cell)}m5 15q0-10 10-10h70q10 0 10 10v70q0 10-10 10h-70q-10 0-10-10z`}
          onClick={() => hand.place(cell)}
          onPointerEnter={(event) => hover(event.pointerType === "mouse" ? cell : null)}
          onPointerLeave={() => hover(null)}
        />
      ))}
      {ghost && !hand.sent.value && !(draft && sameCell(ghost, draft)) && (
        <g class="ghost">
          <TileFace {...ghost} tile={hand.tile} />
        </g>
      )}
      {draft && <Draft hand={hand} draft={draft} />}
      {draft?.recall && abbot && <path class="recalled" d={`M${origin(abbot)}m4 4h92v92h-92z`} />}
    </g>
  );
}

function Draft({ hand, draft }: { hand: Hand; draft: Move }) {
  const [left, top] = origin(draft);
  const choices = hand.sent.value ? [] : segments(hand.legal, draft);
  const touched = ({ currentTarget, clientX, clientY }: MouseEvent): Follower | undefined => {
    const box = (currentTarget as Element).getBoundingClientRect();
    const scale = box.width / SIZE;
    const away = (follower: Follower) => {
      const [x, y] = spot(hand.tile, draft.rot, follower);
      return distance([box.left + x * scale, box.top + y * scale], [clientX, clientY]);
    };
    return choices.filter((it) => away(it) < FINGER_PX).sort((a, b) => away(a) - away(b))[0];
  };
  const press = (event: MouseEvent) => {
    const follower = isTouch() && touched(event);
    if (follower) hand.choose(follower);
    else hand.rotate();
  };
  return (
    <g class="draft" data-move={`${cellKey(draft)},${draft.rot}`}>
      <g onClick={press}>
        <TileFace {...draft} tile={hand.tile} />
        <rect class="draft-frame" x={left} y={top} width={SIZE} height={SIZE} rx="2" />
      </g>
      {choices.map((follower) => {
        const [x, y] = spot(hand.tile, draft.rot, follower);
        const { kind, at, piece } = follower;
        return (
          <g key={`${kind}${at}`}>
            <circle
              class={sameSegment(follower, draft.follower) ? "spot taken" : "spot"}
              cx={left + x}
              cy={top + y}
              r="10"
              onClick={() => hand.choose(follower)}
            >
              <title>{KIND_TITLES[kind] + (piece ? `: ${PIECE_TITLES[piece]}` : "")}</title>
            </circle>
            {piece && <PieceSign piece={piece} x={left + x} y={top + y} />}
          </g>
        );
      })}
      {draft.follower && (
        <Meeple seat={hand.seat} {...draft} tile={hand.tile} {...draft.follower} />
      )}
    </g>
  );
}
