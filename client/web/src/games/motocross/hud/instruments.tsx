// The position, times, speed and messages that lie over the picture.
import type { Rider } from "../../../generated/motocross";
import { sum } from "../../../maths";
import type { Pose } from "../../../netcode/extrapolation";
import { formatClock, formatTime, ordinal } from "../../../widgets/format";
import { SeatBadge } from "../../../widgets/seat";
import { type Call, closingMs, headline, news } from "../calls";
import { neighbour } from "../gaps";
import type { Situation } from "../situation";
import { bestLap, isRacing, lapOf, raceMs } from "../timing";
import { Minimap } from "./minimap";

const DIAL_KMH = 115;

interface Props {
  situation: Situation;
  /** Called out in place of anything else. */
  interruption: Call | null;
  /** Shown in place of a split. */
  notice: string | null;
}

export function Instruments({ situation, interruption, notice }: Props) {
  const aside: Call | null = notice ? { text: notice, tone: "plain" } : news(situation);
  const { track, moment, board, order, subject } = situation;
  const rider = board.riders[subject];
  if (!moment || !rider) return <Calls call={interruption} split={aside} />;
  const pose = moment.poses.get(subject);
  const lap = lapOf(board, rider);
  const leftMs = closingMs(situation);
  return (
    <>
      <div class="timing">
        <div class="counts">
          {order.length > 1 && (
            <p class="position">
              <b>{ordinal(order.indexOf(subject) + 1)}</b> / {order.length}
            </p>
          )}
          <p class={lap === board.laps && lap > 1 ? "last-lap" : undefined}>
            Lap <b>{lap}</b> / {board.laps}
          </p>
        </div>
        <Times rider={rider} raceMs={raceMs(board, moment.tick) ?? 0} />
        <Neighbours situation={situation} />
        {leftMs !== null && <p class="closing">Race ends in {formatClock(leftMs)}</p>}
      </div>
      <Minimap track={track} poses={moment.poses} subject={subject} />
      <Calls call={interruption ?? headline(situation)} split={aside} />
      {pose && <Speed pose={pose} />}
    </>
  );
}

function Calls({ call, split }: { call: Call | null; split: Call | null }) {
  return (
    <div class="calls" role="status">
      {split && (
        <p class={`split call-${split.tone}`}>
          {split.text} {split.detail && <b>{split.detail}</b>}
        </p>
      )}
      {call && (
        <p key={call.text} class={`call call-${call.tone}`}>
          <b>{call.text}</b> {call.detail && <span>{call.detail}</span>}
        </p>
      )}
    </div>
  );
}

function Times({ rider, raceMs }: { rider: Rider; raceMs: number }) {
  const time = (ms: number | null | undefined) => (ms ? formatTime(ms) : "–");
  return (
    <dl class="times">
      <dt>Time</dt>
      <dd class="running">
        {isRacing(rider) ? formatTime(raceMs - sum(rider.laps_ms), 1) : time(rider.race_ms)}
      </dd>
      <dt>Last</dt>
      <dd>{time(rider.laps_ms.at(-1))}</dd>
      <dt>Best</dt>
      <dd>{time(bestLap(rider))}</dd>
    </dl>
  );
}

/** How far it is to the riders one place ahead and one place behind. */
function Neighbours({ situation }: { situation: Situation }) {
  const rows = Object.entries({ Ahead: -1, Behind: 1 }).flatMap(([name, places]) => {
    const other = neighbour(situation, places);
    if (!other) return [];
    return [
      <dt key={name}>{name}</dt>,
      <dd key={places}>
        {other.apartM} m <SeatBadge seat={other.seat} />
      </dd>,
    ];
  });
  return rows.length > 0 ? <dl class="times neighbours">{rows}</dl> : null;
}

function Speed({ pose }: { pose: Pose }) {
  const kmh = Math.round(Math.hypot(...pose.velocity) * 3.6);
  const dial = "M18 82A45 45 0 1 1 82 82";
  return (
    <div class="speed">
      <svg viewBox="0 0 100 100" aria-hidden="true">
        <path d={dial} />
        <path d={dial} pathLength={DIAL_KMH} stroke-dasharray={`${kmh} ${2 * DIAL_KMH}`} />
      </svg>
      <b>{kmh}</b> km/h
    </div>
  );
}
