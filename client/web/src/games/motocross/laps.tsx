// Lists the laps of the rider whom the camera follows.
import type { MatchInfo } from "../../generated/protocol";
import { count, formatGap, formatTime } from "../../widgets/format";
import { SeatName } from "../../widgets/seat";
import type { Director } from "./director";
import { bestLap } from "./timing";

export function Laps({ info, director }: { info: MatchInfo; director: Director }) {
  const { track, board, past, subject } = director.summary.value;
  const rider = board.riders[subject];
  if (!rider) return null;
  const bestMs = bestLap(rider);
  const splits = past.filter((it) => it.kind === "split").filter(({ seat }) => seat === subject);
  const begun = Math.min(rider.laps_ms.length + 1, board.laps);
  return (
    <div class="laps">
      <p>
        <SeatName info={info} seat={subject} />
        <small class="quiet">
          {Math.round(track.course.lengthM)} m a lap · {count(rider.crashes, "crash", "crashes")}
        </small>
      </p>
      <ol>
        {Array.from({ length: begun }, (_, index) => {
          const lapMs = rider.laps_ms[index];
          const own = splits.filter(({ lap }) => lap === index + 1);
          return (
            <li key={index}>
              <span>Lap {index + 1}</span>
              {lapMs !== undefined && bestMs !== null && (
                <>
                  <small class={lapMs === bestMs ? "gain" : "quiet"}>
                    {lapMs === bestMs ? "best" : formatGap(lapMs - bestMs)}
                  </small>
                  <strong>{formatTime(lapMs)}</strong>
                </>
              )}
              <small class="splits quiet" title="Splits">
                {own.map(({ split_ms }) => formatTime(split_ms)).join(" · ")}
              </small>
            </li>
          );
        })}
      </ol>
    </div>
  );
}
