// Words how far riders are behind others, during a race and after it.
import type { Rider, View } from "../../generated/motocross";
import type { Seat } from "../../generated/protocol";
import { count, formatGap, formatTime } from "../../widgets/format";
import type { Situation } from "./situation";
import { gapMs } from "./timing";

/** How a rider's race ended, if it has. */
export function outcome(rider: Rider | undefined): string | null {
  if (!rider) return null;
  // A time stands, whatever its rider did after the line.
  if (rider.race_ms !== null) return formatTime(rider.race_ms);
  if (rider.retired) return "retired";
  return rider.to_go_cm === null ? null : `${Math.ceil(rider.to_go_cm / 100)} m short`;
}

/** The same, with the gap to the winner in place of the time of any other finisher. */
export function finalGap({ riders, order }: View, seat: Seat): string | null {
  const [winner = seat] = order;
  const [ownMs, winnerMs] = [riders[seat]?.race_ms, riders[winner]?.race_ms];
  return seat !== winner && ownMs && winnerMs ? formatGap(ownMs - winnerMs) : outcome(riders[seat]);
}

/** The gap to the leader: in whole laps, or else in time at the last line, or else in metres. */
export function runningGap({ track, board, past, doneM, order }: Situation, seat: Seat): string {
  const [leader = seat] = order;
  if (seat === leader) return "leader";
  const { lengthM } = track.course;
  const ownM = doneM.get(seat);
  const behindM = ownM === undefined ? 0 : (doneM.get(leader) ?? board.laps * lengthM) - ownM;
  if (behindM >= lengthM) return `+${count(Math.floor(behindM / lengthM), "lap")}`;
  const ms = gapMs(past, seat);
  return ms ? formatGap(ms) : `+${Math.max(Math.round(behindM), 0)} m`;
}

/** The rider so many places behind the one who is followed, while both are racing. */
export function neighbour({ doneM, order, subject }: Situation, places: number) {
  const seat = order[order.indexOf(subject) + places];
  if (seat === undefined) return null;
  const [ownM, otherM] = [doneM.get(subject), doneM.get(seat)];
  if (ownM === undefined || otherM === undefined) return null;
  return { seat, apartM: Math.round(Math.abs(ownM - otherM)) };
}
