// The part of the board that takes the player's move.
// biome-ignore-all lint/a11y/noStaticElementInteractions: keys and the bar's buttons do all this too
import { useState } from "preact/hooks";
import type { Cell, Move } from "../../generated/carcassonne";
import { origin, SIZE } from "./art/geometry";
import { Meeple } from "./art/meeple";
import { spot } from "./art/survey";
import { TileFace } from "./art/tile-face";
import { cellKey, followers, legalCells, place, sameCell, sameFollower } from "./draft";
import type { Hand } from "./hand";
import { KIND_TITLES } from "./wording";

export function Placing({ hand }: { hand: Hand }) {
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
          <TileFace tile={hand.tile} {...ghost} />
        </g>
      )}
      {draft && <Draft hand={hand} draft={draft} />}
    </g>
  );
}

function Draft({ hand, draft }: { hand: Hand; draft: Move }) {
  const [left, top] = origin(draft);
  const choices = hand.sent.value ? [] : followers(hand.legal, draft);
  return (
    <g class="draft" data-move={`${cellKey(draft)},${draft.rot}`}>
      <g onClick={() => hand.rotate()}>
        <TileFace tile={hand.tile} {...draft} />
        <rect class="draft-frame" x={left} y={top} width={SIZE} height={SIZE} rx="2" />
      </g>
      {choices.map((follower) => {
        const [x, y] = spot(hand.tile, draft.rot, follower);
        return (
          <circle
            key={`${follower.kind}${follower.at}`}
            class={sameFollower(follower, draft.follower) ? "spot taken" : "spot"}
            cx={left + x}
            cy={top + y}
            r="10"
            onClick={() => hand.choose(follower)}
          >
            <title>{KIND_TITLES[follower.kind]}</title>
          </circle>
        );
      })}
      {draft.follower && (
        <Meeple seat={hand.seat} tile={hand.tile} {...draft} {...draft.follower} />
      )}
    </g>
  );
}
