// Words why a race ended.
import type { View } from "../../generated/motocross";
import { count, formatClock } from "../../widgets/format";
import { TICK_MS } from "./times";
import type { RaceEvent } from "./timing";

/** `null` if it has not. */
export function ending({ riders, laps }: View, past: RaceEvent[]): string | null {
  const closed = past.find((it) => it.kind === "closed");
  const left = riders.filter(({ retired }) => !retired).length;
  if (!closed)
    return left === 1 && riders.length > 1 ? "Only one rider was left in the race." : null;
  const [countdown, won] = [
    past.find((it) => it.kind === "countdown"),
    past.find((it) => it.kind === "finished"),
  ];
  const finishers = riders.filter(({ race_ms }) => race_ms !== null).length;
  if (finishers === riders.length) {
    return `${finishers > 1 ? "Every" : "The"} rider finished ${count(laps, "lap")}.`;
  }
  if (closed.unfinished.length === 0 || !countdown) {
    if (finishers === 0) return "Nobody was left in the race.";
    return `${count(finishers, "rider")} finished, and ${riders.length - finishers} retired.`;
  }
  const since = (tick: number) => formatClock((closed.tick - tick) * TICK_MS);
  const why =
    won && closed.tick < countdown.closes
      ? `The race closed ${since(won.tick)} after the winner finished.`
      : `The time limit of ${since(countdown.starts)} ran out.`;
  const late = closed.unfinished.length;
  const ranked = late > 1 ? ", and are ranked by the distance left" : "";
  return `${why} ${count(late, "rider")} did not finish${ranked}.`;
}
