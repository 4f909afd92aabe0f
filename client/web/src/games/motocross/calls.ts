// Words the messages over the race: the countdown, splits and warnings.
import type { Cause } from "../../generated/motocross";
import { count, formatGap, formatTime, ordinal } from "../../widgets/format";
import { goal } from "./goal";
import { readLooks } from "./looks";
import type { Situation } from "./situation";
import { TICK_MS } from "./times";
import { alongM, isRacing, type RaceEvent, raceMs } from "./timing";

const GO_MS = 1000;
const NEWS_MS = 3500;
/** The time limit shows once it is this near. */
const CLOSING_MS = 60_000;
/** Slower than this against the track's direction is only turning round. */
const WRONG_WAY_MPS = 2;
/** The strip beyond each edge that still counts as the track. */
const VERGE_M = 1;

const PUT_BACK: Record<Cause, string> = {
  short_cut: "No short cuts",
  off_track: "Too far off the track",
  wrong_way: "That was the wrong way",
  stuck: "Stuck",
};

export interface Call {
  text: string;
  detail?: string;
  tone: "count" | "plain" | "good" | "bad";
}

/** The large call in the middle of the picture. */
export function headline(situation: Situation): Call | null {
  const { board, moment, subject, order } = situation;
  const rider = board.riders[subject];
  if (!moment || !rider) return null;
  const ms = raceMs(board, moment.tick);
  const aim = goal(board.laps, board.riders.length);
  if (ms === null) {
    const late = board.riders.filter(({ ready, retired }) => !ready && !retired).length;
    return {
      text: "To the gate",
      detail: late ? `${aim} Waiting for ${count(late, "rider")}.` : aim,
      tone: "plain",
    };
  }
  if (ms < 0) return { text: String(Math.ceil(-ms / 1000)), detail: aim, tone: "count" };
  if (ms < GO_MS) return { text: "Go!", tone: "count" };
  if (rider.race_ms !== null) {
    const place = order.length > 1 ? ` ${ordinal(order.indexOf(subject) + 1)}` : "";
    return { text: `Finished${place}`, detail: formatTime(rider.race_ms), tone: "good" };
  }
  return isRacing(rider) && !board.over ? trouble(situation) : null;
}

function trouble({ track, board, moment, subject, past }: Situation): Call | null {
  const [rider, pose] = [board.riders[subject], moment?.poses.get(subject)];
  if (!moment || !rider || !pose) return null;
  const { state } = readLooks(pose);
  if (state === "crashed") return { text: "Crash!", detail: "Back on in a moment", tone: "bad" };
  if (state === "ghost") {
    const last = latest(past, subject, moment.tick, "put_back", "crashed");
    const cause = last?.kind === "put_back" ? PUT_BACK[last.cause] : undefined;
    return { text: "Back on track", detail: cause, tone: "plain" };
  }
  const atM = alongM(track, rider, pose);
  const [[x, y], [east, north]] = [track.course.place(atM), track.course.direction(atM)];
  if (pose.velocity[0] * east + pose.velocity[1] * north < -WRONG_WAY_MPS) {
    return { text: "Wrong way", detail: "Turn round", tone: "bad" };
  }
  const leftM = (pose.position[1] - y) * east - (pose.position[0] - x) * north;
  return Math.abs(leftM) > track.details.width_m / 2 + VERGE_M
    ? { text: "Off the track", detail: leftM > 0 ? "Steer right" : "Steer left", tone: "bad" }
    : null;
}

/** The split or lap just set, against the rider's best before it. */
export function news({ board, moment, subject, past }: Situation): Call | null {
  const line = moment && latest(past, subject, moment.tick, "split", "lap");
  if (!line) return null;
  const before = board.riders[subject]?.laps_ms.slice(0, line.lap - 1) ?? [];
  const bestLap = before.indexOf(Math.min(...before)) + 1;
  const call = (name: string, ms: number, bestMs: number | undefined): Call => ({
    text: `${name} ${formatTime(ms)}`,
    detail: bestMs === undefined ? undefined : formatGap(ms - bestMs),
    tone: bestMs === undefined ? "plain" : ms < bestMs ? "good" : "bad",
  });
  if (line.kind === "lap") return call(`Lap ${line.lap}`, line.lap_ms, before[bestLap - 1]);
  const best = past
    .filter((it) => it.kind === "split")
    .find((it) => it.seat === subject && it.lap === bestLap && it.checkpoint === line.checkpoint);
  return call(`Split ${line.checkpoint}`, line.split_ms, best?.split_ms);
}

/** The time left to those still riding, once it is short. */
export function closingMs({ board, moment }: Situation): number | null {
  if (!moment || board.over || board.closes === null) return null;
  const ms = (board.closes - moment.tick) * TICK_MS;
  return ms < CLOSING_MS ? ms : null;
}

function latest<Kind extends RaceEvent["kind"]>(
  past: RaceEvent[],
  seat: number,
  tick: number,
  ...kinds: Kind[]
) {
  const found = past.findLast(
    (it): it is Extract<RaceEvent, { kind: Kind }> =>
      "seat" in it && it.seat === seat && kinds.includes(it.kind as Kind),
  );
  return found && (tick - found.tick) * TICK_MS < NEWS_MS ? found : undefined;
}
