// The buttons that choose what goes on the drafted tile: a piece and its segment, or a recall.
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Move, Piece } from "../../generated/carcassonne";
import { MeepleIcon } from "./art/meeple";
import { mayRecall, pieceOf, pieces, sameSegment, segments } from "./draft";
import type { Hand } from "./hand";
import { PIECE_TITLES, segmentLabel } from "./wording";

const HINTS: Record<Piece, string> = {
  follower: "Follower: claims what it stands on.",
  big: "Big follower: counts as two followers.",
  abbot: "Abbot: can be recalled later, to score early.",
  builder: "Builder: extend this later for an extra turn.",
  pig: "Pig: this field pays you 1 more for each city.",
};

interface Props {
  hand: Hand;
  draft: Move;
}

export function PieceChoice({ hand, draft }: Props) {
  const recallable = mayRecall(hand.legal, draft);
  const offered = pieces(hand.legal, draft);
  if (offered.length === 0 && !recallable) return null;
  const chosen = draft.follower && pieceOf(draft.follower);
  const hint = draft.recall
    ? "Your abbot comes back, and scores its tiles now."
    : chosen
      ? HINTS[chosen]
      : offered.length > 0
        ? "Choose a piece or a spot, or neither."
        : "No piece can go with this tile.";
  return (
    <div class="piece-choice">
      <fieldset aria-label="Piece">
        {offered.map((piece) => (
          <button
            key={piece}
            type="button"
            aria-label={PIECE_TITLES[piece]}
            title={HINTS[piece]}
            aria-pressed={piece === chosen}
            onClick={() => (piece === chosen ? hand.choose(null) : hand.choosePiece(piece))}
          >
            <MeepleIcon seat={hand.seat} piece={piece} />
          </button>
        ))}
        {recallable && (
          <button type="button" aria-pressed={!!draft.recall} onClick={() => hand.toggleRecall()}>
            Recall abbot
          </button>
        )}
      </fieldset>
      <small class="quiet">{hint}</small>
    </div>
  );
}

export function SegmentChoice({ hand, draft }: Props) {
  const all = segments(hand.legal, draft);
  const row = useRef<HTMLFieldSetElement>(null);
  useLayoutEffect(() => {
    // A piece's button may choose a segment that a phone has scrolled out of sight.
    if (draft.follower?.piece) reveal(row.current);
  }, [draft]);
  if (all.length === 0) {
    if (mayRecall(hand.legal, draft)) return null;
    return <p class="prompt quiet">No follower can go with this tile.</p>;
  }
  return (
    <fieldset class="follower-choice" aria-label="Follower" ref={row}>
      {[null, ...all].map((segment) => (
        <button
          key={`${segment?.kind}${segment?.at}`}
          type="button"
          aria-pressed={!draft.recall && sameSegment(segment, draft.follower)}
          onClick={() => hand.choose(segment)}
        >
          {segment?.piece && <MeepleIcon seat={hand.seat} piece={segment.piece} />}
          {segment ? segmentLabel(hand.tile, draft.rot, segment, all) : "No follower"}
        </button>
      ))}
    </fieldset>
  );
}

/** Scrolls a row to its pressed button. `scrollIntoView` would move the page too. */
function reveal(row: HTMLElement | null): void {
  const button = row?.querySelector('[aria-pressed="true"]')?.getBoundingClientRect();
  if (!row || !button) return;
  const { left, right } = row.getBoundingClientRect();
  row.scrollLeft += Math.max(button.right - right, 0) + Math.min(button.left - left, 0);
}
