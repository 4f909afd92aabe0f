// Who won a finished match, and how. Every page that tells a result asks here.
import type { MatchInfo, Occupant } from "../generated/protocol";
import { ordinal } from "../widgets/format";

export type Outcome = "won" | "drawn" | "lost";
type Seats = Pick<MatchInfo, "seats">;

function sideOf({ side, seat }: Occupant): string {
  return side === undefined ? `seat ${seat}` : `side ${side}`;
}

function opponentsOf({ seats }: Seats, own: Occupant): Occupant[] {
  return seats.filter((other) => sideOf(other) !== sideOf(own));
}

/** `null` before the end, and where there was nobody to beat. Allies who share a rank do not tie. */
export function outcomeOf(info: Seats, own: Occupant): Outcome | null {
  const opponents = opponentsOf(info, own);
  if (own.rank === null || opponents.length === 0) return null;
  if (own.rank > 1) return "lost";
  return opponents.some(({ rank }) => rank === 1) ? "drawn" : "won";
}

export function winnersOf(info: Seats): Occupant[] {
  return info.seats.filter((it) => it.rank === 1 && outcomeOf(info, it) === "won");
}

/** A seat's outcome in a word. Among more than two sides, a place says more than "Lost". */
export function outcomeWord(info: Seats, own: Occupant): string {
  const outcome = outcomeOf(info, own);
  if (outcome === null) return info.seats.length > 1 ? "Unopposed" : "Alone";
  if (outcome !== "lost") return outcome === "won" ? "Won" : "Tied";
  return new Set(info.seats.map(sideOf)).size > 2 ? ordinal(own.rank ?? 0) : "Lost";
}

/** Whether it is a tournament's game that was aborted because an entrant did not come. */
export function isNoShow({ tournament, abort_reason }: MatchInfo): boolean {
  return tournament !== undefined && abort_reason?.endsWith("never came") === true;
}

/** Whether a seat's time for the whole game is spent. */
export function isFlagged({ retired, clock }: Occupant): boolean {
  return retired === "forfeited" && clock?.time_left_ms === 0;
}

/** What settled a seat's outcome, where the scores alone would mislead. */
export function decidedBy(info: Seats, own: Occupant): string | null {
  const [outcome, opponents] = [outcomeOf(info, own), opponentsOf(info, own)];
  if (own.retired && outcome !== "won") return isFlagged(own) ? "out of time" : own.retired;
  // Whoever has reached a finish line has won, whatever the others do afterwards.
  if (own.score !== null && opponents.every(({ score }) => score === null)) return null;
  const stayed = opponents.filter(({ retired }) => retired === null);
  if (outcome === "won" && stayed.length === 0) {
    if (opponents.every(isFlagged)) return "on time";
    return opponents.some(({ retired }) => retired === "resigned")
      ? "by resignation"
      : "by forfeit";
  }
  const rivals = stayed.filter(({ rank }) => (outcome === "won" ? rank !== 1 : rank === 1));
  const level = own.score !== null && rivals.some(({ score }) => score === own.score);
  return level && outcome !== "drawn" ? "on a tie-break" : null;
}

/** What settled a match, or else its scores with `own`'s first. */
export function scoreLine(info: Seats, own: Occupant): string {
  const ownFirst = [own, ...info.seats.filter(({ seat }) => seat !== own.seat)];
  return decidedBy(info, own) ?? ownFirst.map(({ score }) => score).join(" – ");
}
