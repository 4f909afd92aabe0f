// The bar under the board: the tiles in hand, the choice of piece, and Confirm.
import type { Expansion, Tile, View } from "../../generated/carcassonne";
import type { MatchInfo } from "../../generated/protocol";
import { awaited } from "../../state/overview";
import { Icon, IconButton } from "../../widgets/icon";
import { SeatName } from "../../widgets/seat";
import { attempt } from "../../widgets/toasts";
import { TilePicture } from "./art/tile-face";
import { placements } from "./draft";
import type { Hand } from "./hand";
import { PieceChoice, SegmentChoice } from "./piece-choice";
import { specialPieces, tileRule } from "./sets";
import { speakTile } from "./speech";

interface WaitingProps {
  info: MatchInfo;
  view: View;
  /** The tiles that only the player sees. */
  own: Tile[];
}

/** Under the board while another seat moves. */
export function WaitingBar({ info, view, own }: WaitingProps) {
  return (
    <div class="bar">
      {view.tile && (
        <div class="held">
          <TilePicture tile={view.tile} rot={0} />
        </div>
      )}
      <p class="prompt">
        <SeatName info={info} seat={view.turn} />{" "}
        {awaited(info).length > 0 ? "moves first" : "is thinking…"}
      </p>
      {own.length > 0 && (
        <figure class="own-tiles">
          <figcaption class="quiet">
            {view.options.hand === 3 ? "Your hand" : "Your next tile"}
          </figcaption>
          <div>
            {own.map((tile, index) => (
              <TilePicture key={index} tile={tile} rot={0} />
            ))}
          </div>
        </figure>
      )}
    </div>
  );
}

interface TurnProps {
  hand: Hand;
  /** Whether the turn is a builder's. */
  extra: boolean;
  sets: Expansion[];
}

/** Under the board during the player's own turn. */
export function TurnBar({ hand, extra, sets }: TurnProps) {
  const draft = hand.draft.value;
  const hasPieces = specialPieces(sets).length > 0;
  return (
    <fieldset class="bar own-turn" disabled={hand.sent.value} aria-label="Your move">
      <div class="hand">
        {hand.tiles.map((tile, index) => (
          <HeldTile key={index} hand={hand} tile={tile} index={index} />
        ))}
      </div>
      {draft ? (
        <>
          <div class="claim">
            {hasPieces && <PieceChoice hand={hand} draft={draft} />}
            <SegmentChoice hand={hand} draft={draft} />
          </div>
          <div class="verdict">
            <IconButton icon="undo" label="Take the tile back" onClick={() => hand.redraft(null)} />
            <button type="button" class="primary" onClick={() => attempt(() => hand.confirm())}>
              Confirm
            </button>
          </div>
        </>
      ) : (
        <p class="prompt">
          <strong>{extra ? "Your extra turn" : "Your turn"}</strong>
          <span class="quiet">
            {tileRule(hand.tile, sets) ??
              (hand.tiles.length > 1
                ? "Choose a tile, then a marked cell."
                : "Choose a marked cell for your tile.")}
          </span>
        </p>
      )}
    </fieldset>
  );
}

/** Pressing the chosen tile turns it, and pressing another chooses that. */
function HeldTile({ hand, tile, index }: { hand: Hand; tile: Tile; index: number }) {
  if (index !== hand.chosen.value) {
    const fits = hand.fits(tile);
    return (
      <button
        type="button"
        class={fits ? "spare" : "spare spent"}
        aria-label={`Choose tile ${index + 1}: ${speakTile(tile, 0)}`}
        title={fits ? `Choose this tile (${index + 1})` : "It fits nowhere"}
        disabled={!fits}
        onClick={() => hand.chooseTile(index)}
      >
        <TilePicture tile={tile} rot={0} />
      </button>
    );
  }
  const draft = hand.draft.value;
  const fixed = draft !== null && placements(hand.legal, draft).length === 1;
  return (
    <button
      type="button"
      class="held"
      aria-label="Rotate"
      title={fixed ? "It fits this cell in only one way" : "Rotate (R)"}
      disabled={fixed}
      onClick={() => hand.rotate()}
    >
      <TilePicture tile={tile} rot={hand.rot.value} />
      {!fixed && <Icon name="rotate" />}
    </button>
  );
}
