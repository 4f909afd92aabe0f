// Says what a seat must do to win.
import type { MatchInfo, Seat } from "../../generated/protocol";
import type { Options, Part } from "../../generated/urban";

export const GOALS: Record<Part, string> = {
  traveller: "Get your squad to a haven before the time is up. Each who arrives scores.",
  guard: "Protect the travellers on their way to a haven. You share their score.",
  interceptor: "Find the travellers and stop them. Each who does not reach a haven scores for you.",
  leader: "Speak where many hear you. Each citizen who watches or chants scores, at every count.",
  steward: "Keep the peace. You score at every count, less for each citizen who riots or flees.",
  wanderer: "Roam as you like. Coins, treasure, new districts, fights and greetings all score.",
};

const FOR_SPECTATORS: Partial<Record<Part, string>> = {
  traveller: "The travellers must reach a haven in time, and the interceptors must stop them.",
  leader: "The leaders score for the crowd's attention, and the stewards for keeping the peace.",
};
/** A waiting match has no view, and its options only name a built-in scenario. */
const BUILT_IN: Record<string, Part[]> = {
  escort: ["traveller", "interceptor", "guard"],
  protest: ["leader", "steward"],
};

export function goalOf(info: MatchInfo, seat: Seat | null): string {
  const { rules, scenario } = info.options as Options;
  const parts = rules?.roles.map(({ part }) => part) ?? BUILT_IN[scenario.toLowerCase()] ?? [];
  if (seat !== null) return GOALS[parts[seat % parts.length] ?? "wanderer"];
  return parts.map((part) => FOR_SPECTATORS[part]).find(Boolean) ?? GOALS.wanderer;
}
