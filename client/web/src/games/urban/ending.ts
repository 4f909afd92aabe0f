// Says why a match ended.
import type { MatchInfo } from "../../generated/protocol";
import type { View } from "../../generated/urban";
import { sum } from "../../maths";
import { count, formatDuration } from "../../widgets/format";
import { missionOf, openOf, roleOf } from "./figures";

/** How a mission's travellers have fared so far. */
export function travellersOf({ scenario, progress }: View) {
  const squads = progress.squads
    .map((squad, seat) => ({ ...squad, seat, role: roleOf(scenario, seat) }))
    .filter(({ role }) => role.part === "traveller");
  return {
    seats: squads.map(({ seat }) => seat),
    all: sum(squads.map(({ role }) => role.squad)),
    home: sum(squads.map(({ home }) => home.length)),
    lost: sum(squads.map(({ lost }) => lost.length)),
  };
}

export function endingOf(info: MatchInfo, view: View): string {
  const [{ scenario, progress }, open] = [view, openOf(view.scenario)];
  const timeUp = `The time of ${formatDuration(scenario.time_limit_s * 1000)} was up`;
  if (open && scenario.time_limit_s > 0) return `${timeUp}, and the city closed.`;
  if (open)
    return `The city closed after ${formatDuration(open.empty_s * 1000)} with nobody in it.`;
  if (!progress.over) return "It ended early, because only one seat was left in play.";
  if (!missionOf(scenario)) return `${timeUp}, and the side with more points wins.`;
  const { seats, all, home, lost } = travellersOf(view);
  const fates = `${home} reached a haven and ${lost} ${lost === 1 ? "was" : "were"} lost`;
  if (home + lost < all)
    return `${timeUp} with ${count(all - home - lost, "traveller")} still in the streets: ${fates}.`;
  if (home === all) return "Every traveller reached a haven.";
  const withdrew = info.seats.some(({ seat, retired }) => retired && seats.includes(seat));
  return `No traveller was left in the streets${withdrew ? " after a squad was withdrawn" : ""}: ${fates}.`;
}
