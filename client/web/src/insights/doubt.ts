// Words the reasons for which a player's type is `unknown`.
import { spelled } from "../widgets/format";

const SENTENCES: Record<string, string> = {
  too_few_actions: "They have not done enough yet to be given a type.",
  fits_no_type: "They play like none of the model's types, so no odds are given.",
  ambiguous: "Their play fits several types, and none is likely enough.",
};

/** A few words, for a list. */
export function doubtPhrase(doubt: string): string {
  return doubt === "ambiguous" ? "between types" : spelled(doubt);
}

export function doubtSentence(doubt: string): string {
  return SENTENCES[doubt] ?? `The reason: ${spelled(doubt)}.`;
}
