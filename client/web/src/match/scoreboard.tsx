// Lists the seats of a turn-based match with their clocks and scores.
import type { ComponentChildren } from "preact";
import type { ScreenProps } from "../catalogue/game";
import type { Clock, Seat } from "../generated/protocol";
import { gameClock, lowTimeMs } from "../state/clocks";
import { formatClock, formatRating } from "../widgets/format";
import { PlayerLink } from "../widgets/player-name";
import { SeatBadge } from "../widgets/seat";
import { useNow } from "../widgets/ticker";

interface Props extends ScreenProps {
  /** By seat. Without them, only the final scores are shown. */
  scores?: number[];
  /** What else the game says of a seat. */
  detail?(seat: Seat): ComponentChildren;
  /** More of that, on a line of its own. */
  below?(seat: Seat): ComponentChildren;
}

export function Scoreboard({ feed, info, progress, scores, detail, below }: Props) {
  const clocks = info.status === "running" ? progress.clocks : [];
  return (
    <ol class="scoreboard" aria-label="Players">
      {info.seats.map(({ seat, player, rating, retired, score, clock: kept }) => {
        const bankMs =
          gameClock(info.options) && (kept?.time_left_ms ?? gameClock(info.options)?.totalMs);
        const clock = clocks.find((it) => it.seat === seat);
        return (
          <li key={seat} aria-current={clock !== undefined}>
            <SeatBadge seat={seat} />
            <PlayerLink player={player} />
            <small class="seat-detail quiet">
              {detail?.(seat)}
              <span class="seat-rating">{formatRating(rating)}</span>
              {retired ? <span>{retired}</span> : seat === feed.seat.value && <span>you</span>}
            </small>
            {clock ? (
              <Countdown
                clock={clock}
                sinceMs={progress.receivedMs}
                paused={info.paused !== null}
                lowMs={lowTimeMs(info)}
                isOwn={seat === feed.seat.value}
              />
            ) : (
              typeof bankMs === "number" && <span class="clock quiet">{formatClock(bankMs)}</span>
            )}
            <strong class="score">{scores ? scores[seat] : score}</strong>
            {below?.(seat)}
          </li>
        );
      })}
    </ol>
  );
}

interface CountdownProps {
  clock: Clock;
  sinceMs: number;
  paused: boolean;
  lowMs: number;
  isOwn: boolean;
}

function Countdown({ clock, sinceMs, paused, lowMs, isOwn }: CountdownProps) {
  const leftMs = clock.remaining_ms - (useNow() - sinceMs);
  const isLow = leftMs < lowMs && !paused;
  return (
    <>
      <span class={isLow ? "clock urgent" : "clock"} role="timer">
        {paused ? "paused" : formatClock(leftMs)}
      </span>
      {isLow && isOwn && (
        <small class="hurry problem" role="alert">
          Your time is running low
        </small>
      )}
    </>
  );
}
