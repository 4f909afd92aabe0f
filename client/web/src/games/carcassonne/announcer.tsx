// Tells a screen reader what happens on the board.
import type { MatchInfo } from "../../generated/protocol";
import { count } from "../../widgets/format";
import { legalCells } from "./draft";
import type { Hand } from "./hand";
import { speakMove, speakStep, speakTile } from "./speech";
import type { Step } from "./timeline";

interface Props {
  info: MatchInfo;
  /** The steps on show. */
  steps: Step[];
  /** What the review says of them. */
  advice: string | null;
  hand: Hand | null;
}

/** A line is read when it is added, so each keeps its key for as long as it stays true. */
export function Announcer({ info, steps, advice, hand }: Props) {
  const lines = [...steps.map((step) => speakStep(info, step)), advice, hand && prompt(hand)];
  return (
    <div class="announcer" aria-live="polite">
      {[...new Set(lines)].map((line) => line && <p key={line}>{line}</p>)}
    </div>
  );
}

function prompt({ tile, legal, draft, rot }: Hand): string {
  if (draft.value) return speakMove(tile, draft.value);
  const cells = count(legalCells(legal).length, "cell");
  return `You are to move. Your tile fits ${cells}: ${speakTile(tile, rot.value)}.`;
}
