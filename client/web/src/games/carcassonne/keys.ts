// Applies a key to the drafted move, and says whether it has a meaning there.
import type { Cell } from "../../generated/carcassonne";
import { attempt } from "../../widgets/toasts";
import { cellTowards, nextCell, nextFollower, nextPiece } from "./draft";
import type { Hand } from "./hand";

const ARROWS: Record<string, Cell> = {
  arrowup: { x: 0, y: 1 },
  arrowright: { x: 1, y: 0 },
  arrowdown: { x: 0, y: -1 },
  arrowleft: { x: -1, y: 0 },
};

export function playKey(hand: Hand, lastLaid: Cell, key: string): boolean {
  const { legal } = hand;
  const draft = hand.draft.value;
  const arrow = ARROWS[key];
  if (arrow) {
    const first = draft ? undefined : nextCell(legal, null);
    hand.place(cellTowards(legal, draft ?? lastLaid, arrow) ?? first);
  } else if (key === "n") hand.place(nextCell(legal, draft));
  else if (key === "r") hand.rotate();
  else if (key === "f" && draft) hand.amend(nextFollower);
  else if (key === "p" && draft) hand.amend(nextPiece);
  else if (key === "b" && draft) hand.toggleRecall();
  else if (/^[1-3]$/.test(key) && hand.tiles.length > 1) hand.chooseTile(Number(key) - 1);
  else if (key === "escape") hand.redraft(null);
  else if (key === "enter") attempt(() => hand.confirm());
  else return false;
  return true;
}
