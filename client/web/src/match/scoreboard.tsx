// Lists the seats of a turn-based match with their clocks and scores.
import type { ComponentChildren } from "preact";
import type { ScreenProps } from "../catalogue/game";
import type { Clock, Seat } from "../generated/protocol";
import { formatClock, formatRating } from "../widgets/format";
import { PlayerLink } from "../widgets/player-name";
import { SeatBadge } from "../widgets/seat";
import { useNow } from "../widgets/ticker";

const URGENT_MS = 10_000;

interface Props extends ScreenProps {
  /** By seat. Without them, only the final scores are shown. */
  scores?: number[];
  /** What else the game says of a seat. */
  detail?(seat: Seat): ComponentChildren;
}

export function Scoreboard({ feed, info, progress, scores, detail }: Props) {
  const clocks = info.status === "running" ? progress.clocks : [];
  return (
    <ol class="scoreboard" aria-label="Players">
      {info.seats.map(({ seat, player, rating, retired, score }) => {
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
            {clock && (
              <Countdown
                clock={clock}
                sinceMs={progress.receivedMs}
                paused={info.paused !== null}
              />
            )}
            <strong class="score">{scores ? scores[seat] : score}</strong>
          </li>
        );
      })}
    </ol>
  );
}

function Countdown({ clock, sinceMs, paused }: { clock: Clock; sinceMs: number; paused: boolean }) {
  const leftMs = clock.remaining_ms - (useNow() - sinceMs);
  return (
    <span class={leftMs < URGENT_MS && !paused ? "clock urgent" : "clock"} role="timer">
      {paused ? "paused" : formatClock(leftMs)}
    </span>
  );
}
