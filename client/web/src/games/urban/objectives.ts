// Lists a mission's havens or an open city's districts, and points to the nearest new one.
import type { View } from "../../generated/urban";
import { distance, type Point } from "../../maths";
import type { Landmark } from "./art/marks";
import type { City } from "./city";
import { missionOf, openOf } from "./figures";

export function landmarks(
  city: City,
  { scenario, progress, sheet }: View,
  from: Point,
): Landmark[] {
  const mission = missionOf(scenario);
  const havens = (progress.layout?.havens ?? []).map((at) => {
    const radiusM = mission?.haven_m ?? 0;
    return { at, name: "Haven", radiusM, colour: "#1f6fd0", pointed: true, done: false };
  });
  const districts = city.details.districts.map(({ at, name }, index) => {
    const radiusM = openOf(scenario)?.discovery_m ?? 0;
    const done = sheet?.districts.includes(index) ?? true;
    return { at, name, radiusM, colour: "#c98a12", pointed: false, done };
  });
  const [next] = districts
    .filter(({ done }) => !done)
    .sort((a, b) => distance(a.at, from) - distance(b.at, from));
  if (next) next.pointed = true;
  return [...districts, ...havens];
}
