// Lists the running order, with each rider's lap and their gap to the leader.
import type { Rider } from "../../generated/motocross";
import type { MatchInfo, Seat } from "../../generated/protocol";
import { PlayerName } from "../../widgets/player-name";
import { SeatBadge } from "../../widgets/seat";
import type { Director } from "./director";
import { finalGap, runningGap } from "./gaps";
import type { Situation } from "./situation";
import { lapOf } from "./timing";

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
        return (
          <li key={seat} aria-current={seat === subject}>
            <button type="button" disabled={riding || rider.retired} onClick={() => follow(seat)}>
              <span class="quiet">{index + 1}</span>
              <SeatBadge seat={seat} />
              <PlayerName player={occupant.player} />
              <small class="quiet">
                lap {lapOf(board, rider)}/{board.laps}
              </small>
              <span class="gap">{finalGap(board, seat) ?? standing(situation, seat, rider)}</span>
            </button>
          </li>
        );
      })}
    </ol>
  );
}

function standing(situation: Situation, seat: Seat, rider: Rider): string {
  if (situation.board.starts !== null) return runningGap(situation, seat);
  return rider.ready ? "ready" : "not ready";
}
