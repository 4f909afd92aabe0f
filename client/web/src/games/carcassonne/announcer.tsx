// Tells a screen reader what happens on the board.
import type { Move, Tile } from "../../generated/carcassonne";
import type { MatchInfo } from "../../generated/protocol";
import { count } from "../../widgets/format";
import { legalCells, mayRecall, pieces } from "./draft";
import type { Hand } from "./hand";
import { speakMove, speakStep, speakTile } from "./speech";
import type { Step } from "./timeline";
import { PIECE_TITLES } from "./wording";

interface Props {
  info: MatchInfo;
  /** The steps on show. */
  steps: Step[];
  /** What the review says of them. */
  advice: string | null;
  hand: Hand | null;
  /** The tiles that the player holds while another seat moves. */
  waiting: Tile[];
}

/** A line is read when it is added, so each keeps its key for as long as it stays true. */
export function Announcer({ info, steps, advice, hand, waiting }: Props) {
  const lines = [
    ...steps.map((step) => speakStep(info, step)),
    advice,
    hand ? prompt(hand) : speakWaiting(waiting),
  ];
  return (
    <div class="announcer" aria-live="polite">
      {[...new Set(lines)].map((line) => line && <p key={line}>{line}</p>)}
    </div>
  );
}

function prompt({ tile, tiles, chosen, legal, draft, rot }: Hand): string {
  if (draft.value) return speakMove(tile, draft.value) + speakOffers(legal, draft.value);
  const cells = count(legalCells(legal).length, "cell");
  const which = tiles.length > 1 ? `Tile ${chosen.value + 1} of ${tiles.length}` : "Your tile";
  return `You are to move. ${which} fits ${cells}: ${speakTile(tile, rot.value)}.`;
}

/** What else than a follower may come with a tile that has nothing yet. */
function speakOffers(legal: Move[], draft: Move): string {
  const special = pieces(legal, draft).filter((piece) => piece !== "follower");
  const offers = special.map((piece) => PIECE_TITLES[piece].toLowerCase());
  if (mayRecall(legal, draft)) offers.push("recalling the abbot");
  return draft.follower || draft.recall || offers.length === 0
    ? ""
    : ` On offer: ${offers.join(", ")}.`;
}

function speakWaiting(tiles: Tile[]): string | null {
  return tiles.length > 0
    ? `You hold: ${tiles.map((tile) => speakTile(tile, 0)).join("; ")}.`
    : null;
}
