// Draws the netcode: trails of true and reckoned positions, and each true bike's outline.
import { INKS, trueNow } from "../netcode";
import type { Moment } from "../situation";
import type { Painter } from "./painter";
import { bikeFrame } from "./rider";

const DOT_M = 0.1;

export function paintTrueBikes(painter: Painter, { netcode, poses }: Moment): void {
  const { pen, projection } = painter;
  for (const [seat, reports] of netcode ?? []) {
    for (const of of ["truth", "reckoned"] as const) {
      pen.fillStyle = INKS[of];
      for (const report of reports) {
        const flat = projection.point(report[of].position);
        if (flat) pen.fillRect(flat[0], flat[1], DOT_M * flat[2], DOT_M * flat[2]);
      }
    }
    const [report, drawn] = [reports.at(-1), poses.get(seat)];
    if (!report || !drawn) continue;
    const at = bikeFrame(trueNow(report, drawn));
    for (const upM of [0, 1.8]) {
      const [front, back] = [
        (left: number) => at(1.1, left, upM),
        (left: number) => at(-1.1, left, upM),
      ];
      const corners = [front(0.35), front(-0.35), back(-0.35), back(0.35), front(0.35)];
      painter.line(corners, 0.03, INKS.truth);
    }
  }
}
