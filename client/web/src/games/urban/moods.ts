import type { Behaviour } from "../../generated/urban";

/** What a stirred citizen does, in the order of its first look from 1, and the colour that shows it. */
export const MOODS: [Behaviour, string][] = [
  ["wary", "#9fd8ef"],
  ["fleeing", "#12a5f4"],
  ["watching", "#ffd21f"],
  ["chanting", "#ff8a00"],
  ["rioting", "#f0202f"],
];
