import type { ComponentChildren } from "preact";
import type { Clock, Seat } from "../generated/protocol";
import type { MatchFeed } from "../state/feed";
import { formatClock, formatRating } from "../widgets/format";
import { PlayerLink } from "../widgets/player-name";
import { SeatBadge } from "../widgets/seat";
import { useNow } from "../widgets/ticker";

const URGENT_MS = 10_000;

interface Props {
  feed: MatchFeed;
  /** By seat. */
  scores: number[];
  /** What else the game says of a seat. */
  detail(seat: Seat): ComponentChildren;
}

export function Scoreboard({ feed, scores, detail }: Props) {
  const [info, progress] = [feed.info.value, feed.progress.value];
  if (!info || !progress) return null;
  const clocks = info.status === "running" ? progress.clocks : [];
  return (
    <ol class="scoreboard" aria-label="Players">
      {info.seats.map(({ seat, player, rating, retired }) => {
        const clock = clocks.find((it) => it.seat === seat);
        return (
          <li key={seat} aria-current={clock !== undefined}>
            <SeatBadge seat={seat} />
            <PlayerLink player={player} />
            <small class="seat-detail quiet">
              {detail(seat)}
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
            <strong class="score">{scores[seat]}</strong>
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
