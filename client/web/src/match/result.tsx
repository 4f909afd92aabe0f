// Shows how a finished match came out, and offers a rematch or the way back to its tournament.
import type { ComponentChildren } from "preact";
import { decidedBy, isFlagged, outcomeOf, winnersOf } from "../catalogue/outcome";
import type { MatchInfo, Occupant, Seat } from "../generated/protocol";

import { ordinal } from "../widgets/format";
import { PlayerName } from "../widgets/player-name";
import { SeatName } from "../widgets/seat";
import { Rematch } from "./rematch";
import { TournamentLink } from "./tournament";

/** Beyond so many, only the player's own seat is listed. */
const LISTED = 16;

export interface ResultProps {
  info: MatchInfo;
  seat: Seat | null;
  /** Words a seat's score, where the bare number would not do. */
  score?(seat: Seat): string;
  /** Says how it ended, where naming the winner would not do. */
  verdict?: string;
  /** Says why it ended, where the game itself ended it, and where the points came from. */
  explanation?: ComponentChildren;
}

export function Result({ info, seat, score, verdict, explanation }: ResultProps) {
  const ranked = info.seats
    .toSorted((a, b) => (a.rank ?? 0) - (b.rank ?? 0))
    .filter((it, place) => place < LISTED || it.seat === seat);
  const winners = winnersOf(info);
  const how = winners[0] && decidedBy(info, winners[0]);
  return (
    <section class="result" aria-label="Result">
      <h2>{verdict ?? headline(info, winners, seat)}</h2>
      {how && <p class="quiet">Decided {how}.</p>}
      {!info.open &&
        ranked.map(
          (it) =>
            it.retired && (
              <p key={it.seat} class="quiet">
                <PlayerName inline player={it.player} /> {retirement(it)}.
              </p>
            ),
        )}
      <ol>
        {ranked.map((occupant) => (
          <li key={occupant.seat}>
            <span class="quiet">{ordinal(occupant.rank ?? 1)}</span>
            <SeatName info={info} seat={occupant.seat} />
            <span class="notes">
              {occupant.new_rating && (
                <small class="quiet">
                  rating {occupant.new_rating.points} <RatingChange {...occupant} />
                </small>
              )}
            </span>
            <strong>{score?.(occupant.seat) ?? occupant.score}</strong>
          </li>
        ))}
      </ol>
      {explanation}
      {info.tournament && (
        <div class="buttons">
          <TournamentLink info={info} />
        </div>
      )}
      {seat !== null && !info.tournament && (
        <div class="buttons">
          {!info.open && <Rematch info={info} />}
          <a class="button" href="/">
            Lobby
          </a>
        </div>
      )}
    </section>
  );
}

function retirement(occupant: Occupant): string {
  if (occupant.retired === "resigned") return "resigned";
  return isFlagged(occupant) ? "ran out of time" : "missed too many turns in a row, and forfeited";
}

function headline(info: MatchInfo, winners: Occupant[], seat: Seat | null) {
  const [winner, ...allies] = winners;
  if (!winner) {
    const drawn = info.seats.some((it) => outcomeOf(info, it) === "drawn");
    return drawn ? "A tie for first place" : "Practice is over";
  }
  if (winners.some((it) => it.seat === seat))
    return allies.length > 0 ? "Your side wins" : "You win";
  return (
    <>
      <PlayerName inline player={winner.player} /> {allies.length > 0 ? "and allies win" : "wins"}
    </>
  );
}

export function RatingChange({ rating, new_rating }: Occupant) {
  if (!new_rating) return null;
  const change = new_rating.points - rating.points;
  return (
    <small
      class={change < 0 ? "loss" : "gain"}
      title={`Rated ${new_rating.points} after this match`}
    >
      {change < 0 ? `−${-change}` : `+${change}`}
    </small>
  );
}
