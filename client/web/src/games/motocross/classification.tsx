// Explains a race's result: why it ended, and each rider's laps and gap.
import type { View } from "../../generated/motocross";
import { formatTime } from "../../widgets/format";
import { SeatBadge } from "../../widgets/seat";
import { ending } from "./ending";
import { finalGap } from "./gaps";
import { bestLap, type RaceEvent } from "./timing";

export function Classification({ board, past }: { board: View; past: RaceEvent[] }) {
  const why = ending(board, past);
  return (
    <>
      {why && <p>{why}</p>}
      <table class="classification" aria-label="Laps and gaps">
        <thead>
          <tr>
            {["Rider", "Laps", "Best lap", "Crashes", "Gap"].map((heading) => (
              <th key={heading}>{heading}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {board.order.map((seat, place) => {
            const rider = board.riders[seat];
            if (!rider) return null;
            const bestMs = bestLap(rider);
            const won = place === 0 && rider.race_ms !== null;
            return (
              <tr key={seat}>
                <th scope="row">
                  <SeatBadge seat={seat} />
                </th>
                <td>
                  {rider.laps_ms.length}/{board.laps}
                </td>
                <td>{bestMs === null ? "–" : formatTime(bestMs)}</td>
                <td>{rider.crashes}</td>
                <td>{(!won && finalGap(board, seat)) || "–"}</td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </>
  );
}
