// Reads a match's game clock, and says when time counts as low.

import type { MatchInfo, Options } from "../generated/protocol";

const LOW_MS = 10_000;

/** The option `clock`, such as `10+5`, if a match has it. */
export function gameClock({ clock }: Options): { text: string; totalMs: number } | null {
  const minutes = typeof clock === "string" && /^([\d.\s]+)\+[\d.\s]+$/.exec(clock)?.[1];
  return minutes ? { text: String(clock), totalMs: Number(minutes) * 60_000 } : null;
}

/** A tenth of what a seat is given, but ten seconds if that is no more than half. */
export function lowTimeMs({ turn_ms, options }: MatchInfo): number {
  const givenMs = Math.min(turn_ms, gameClock(options)?.totalMs ?? turn_ms);
  return Math.max(givenMs / 10, Math.min(LOW_MS, givenMs / 2));
}
