// Where a tournament stands, who can still enter it, and both in words.
import type { TournamentInfo, TournamentStatus } from "../generated/protocol";
import { formatMoment } from "../widgets/format";

export const STATUS_NAMES: Record<TournamentStatus, string> = {
  coming: "Coming",
  running: "Running",
  paused: "Paused",
  finished: "Finished",
  cancelled: "Called off",
};

const CHANGES: Partial<Record<TournamentStatus, string>> = {
  running: "Starting…",
  paused: "It pauses once the games in play have ended.",
  finished: "It finishes once the games in play have ended.",
  cancelled: "Being called off…",
};

export function isOver({ status }: TournamentInfo): boolean {
  return status === "finished" || status === "cancelled";
}

/** Whether it is a Swiss whose last round has been paired. */
export function isInLastRound({ rules, rounds_begun }: TournamentInfo): boolean {
  return rules.system === "swiss" && rounds_begun >= (rules.rounds ?? Infinity);
}

/** Whether its last games have been paired. */
export function isEnding(info: TournamentInfo): boolean {
  return isInLastRound(info) || info.next_status === "finished" || info.next_status === "cancelled";
}

export function takesEntries(info: TournamentInfo, from: "people" | "bots"): boolean {
  const { open_to, own_bots, system } = info.rules;
  if (isOver(info) || own_bots || isEnding(info)) return false;
  return system === "ladder" ? from === "bots" : open_to === "both" || open_to === from;
}

/** The round that is being played, or when it starts or ended. */
export function progress(info: TournamentInfo): string | null {
  const { rules, rounds_begun, starts_at_ms, ended_at_ms } = info;
  if (isOver(info)) return ended_at_ms === null ? null : formatMoment(ended_at_ms);
  if (info.status === "coming") {
    return starts_at_ms === null
      ? "Starts when its organiser says"
      : `Starts ${formatMoment(starts_at_ms)}`;
  }
  if (rules.rounds === null || rounds_begun === 0) return null;
  const most = rules.system === "gauntlet" ? "at most " : "";
  return `Round ${rounds_begun} of ${most}${rules.rounds}`;
}

/** What it has been told to do, and has not done yet. */
export function pendingChange({ status, next_status }: TournamentInfo): string | null {
  return next_status === null || next_status === status ? null : (CHANGES[next_status] ?? null);
}

/** The moment to count down to. */
export function deadline(info: TournamentInfo): { label: string; atMs: number } | null {
  if (info.status === "coming" && info.starts_at_ms !== null)
    return { label: "Starts in", atMs: info.starts_at_ms };
  if (info.status === "running" && info.ends_at_ms !== null)
    return { label: "Pairing ends in", atMs: info.ends_at_ms };
  return null;
}
