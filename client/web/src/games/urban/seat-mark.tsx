// A seat's mark: the shape and the colour of its agents, and outside an open city its number.
import type { Seat } from "../../generated/protocol";
import type { Scenario } from "../../generated/urban";
import { colourOf, openOf, roleOf } from "./figures";
import { cornersOf } from "./shapes";

export function SeatMark({ scenario, seat }: { scenario: Scenario; seat: Seat }) {
  const [corners, fill] = [cornersOf(roleOf(scenario, seat).part, 8), colourOf(scenario, seat)];
  return (
    <svg class="city-mark" viewBox="-10 -10 20 20" aria-hidden="true">
      {corners.length > 0 ? (
        <polygon points={corners.join(" ")} fill={fill} />
      ) : (
        <circle r={8.5} fill={fill} />
      )}
      {!openOf(scenario) && <text y={3.8}>{seat + 1}</text>}
    </svg>
  );
}
