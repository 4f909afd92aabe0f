// Words what a race asks of its riders.
import { count } from "../../widgets/format";

export function goal(laps: number, riders: number): string {
  const distance = count(laps, "lap");
  return riders > 1
    ? `Be the first to finish ${distance}.`
    : `Ride ${distance} as fast as you can.`;
}
