// Lists the running order, with each rider's best lap and their gap to the leader.
import type { Rider } from "../../generated/motocross";
import type { MatchInfo, Seat } from "../../generated/protocol";
import { formatGap, formatTime } from "../../widgets/format";
import { PlayerName } from "../../widgets/player-name";
import { SeatBadge } from "../../widgets/seat";
import type { Director } from "./director";
import type { Situation } from "./situation";
import { bestLap, gapMs } from "./timing";

interface Props {
  info: MatchInfo;
  director: Director;
  /** The camera cannot be turned to others while the player is riding. */
  riding: boolean;
}

export function Standings({ info, director, riding }: Props) {
  const situation = director.summary.value;
  const follow = (seat: Seat) => {
    director.picked.value = seat;
  };
  const { board, order, subject } = situation;
  return (
    <ol class="standings" aria-label="Positions">
      {order.map((seat, index) => {
        const [rider, occupant] = [board.riders[seat], info.seats.find((it) => it.seat === seat)];
        if (!rider || !occupant) return null;
        const bestMs = bestLap(rider);
        return (
          <li key={seat} aria-current={seat === subject}>
            <button type="button" disabled={riding || rider.retired} onClick={() => follow(seat)}>
              <span class="quiet">{index + 1}</span>
              <SeatBadge seat={seat} />
              <PlayerName player={occupant.player} />
              <small class="quiet" title="Best lap">
                {bestMs !== null && formatTime(bestMs)}
              </small>
              <span class="gap">{outcome(rider) ?? standing(situation, seat, rider)}</span>
            </button>
          </li>
        );
      })}
    </ol>
  );
}

/** How a rider's race ended, if it has. */
export function outcome(rider: Rider | undefined): string | null {
  if (!rider) return null;
  // A time stands, whatever its rider did after the line.
  if (rider.race_ms !== null) return formatTime(rider.race_ms);
  if (rider.retired) return "retired";
  return rider.to_go_cm === null ? null : `${Math.ceil(rider.to_go_cm / 100)} m short`;
}

function standing({ board, past, order }: Situation, seat: Seat, rider: Rider): string {
  if (board.starts === null) return rider.ready ? "ready" : "loading";
  if (order[0] === seat) return `lap ${rider.laps_ms.length + 1}`;
  const ms = gapMs(past, seat);
  return ms ? formatGap(ms) : "";
}
