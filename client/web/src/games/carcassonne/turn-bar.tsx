// The bar under the board: the tile in hand, the choice of follower, and Confirm.
import type { Move, View } from "../../generated/carcassonne";
import type { MatchInfo } from "../../generated/protocol";
import { awaited } from "../../state/overview";
import { Icon, IconButton } from "../../widgets/icon";
import { SeatName } from "../../widgets/seat";
import { attempt } from "../../widgets/toasts";
import { spot } from "./art/survey";
import { TilePicture } from "./art/tile-face";
import { followers, placements, sameFollower } from "./draft";
import type { Hand } from "./hand";
import { bearing, KIND_TITLES } from "./wording";

/** Under the board while another seat moves. */
export function WaitingBar({ info, view }: { info: MatchInfo; view: View }) {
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
    </div>
  );
}

/** Under the board during the player's own turn. */
export function TurnBar({ hand }: { hand: Hand }) {
  const draft = hand.draft.value;
  const fixed = draft !== null && placements(hand.legal, draft).length === 1;
  return (
    <fieldset class="bar own-turn" disabled={hand.sent.value} aria-label="Your move">
      <button
        type="button"
        class="held"
        aria-label="Rotate"
        title={fixed ? "It fits this cell in only one way" : "Rotate (R)"}
        disabled={fixed}
        onClick={() => hand.rotate()}
      >
        <TilePicture tile={hand.tile} rot={hand.rot.value} />
        {!fixed && <Icon name="rotate" />}
      </button>
      {draft ? (
        <>
          <FollowerChoice hand={hand} draft={draft} />
          <div class="verdict">
            <IconButton icon="undo" label="Take the tile back" onClick={() => hand.redraft(null)} />
            <button type="button" class="primary" onClick={() => attempt(() => hand.confirm())}>
              Confirm
            </button>
          </div>
        </>
      ) : (
        <p class="prompt">
          <strong>Your turn</strong>
          <span class="quiet">Choose a marked cell for your tile.</span>
        </p>
      )}
    </fieldset>
  );
}

function FollowerChoice({ hand, draft }: { hand: Hand; draft: Move }) {
  const all = followers(hand.legal, draft);
  if (all.length === 0) return <p class="prompt quiet">No follower can go with this tile.</p>;
  return (
    <fieldset class="follower-choice" aria-label="Follower">
      {[null, ...all].map((follower) => (
        <button
          key={`${follower?.kind}${follower?.at}`}
          type="button"
          aria-pressed={sameFollower(follower, draft.follower)}
          onClick={() => hand.choose(follower)}
        >
          {follower ? KIND_TITLES[follower.kind] : "No follower"}
          {follower &&
            all.filter(({ kind }) => kind === follower.kind).length > 1 &&
            ` ${bearing(spot(hand.tile, draft.rot, follower))}`}
        </button>
      ))}
    </fieldset>
  );
}
