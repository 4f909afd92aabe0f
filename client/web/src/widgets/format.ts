// Formats counts, ratings, times and dates as text.
import type { Rating } from "../generated/protocol";

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;
const DAY_MS = 24 * HOUR_MS;

export function count(n: number, one: string, many = `${one}s`): string {
  return `${n} ${n === 1 ? one : many}`;
}

/** A question mark follows a rating that is still provisional. */
export function formatRating({ points, provisional }: Rating): string {
  return provisional ? `${points}?` : `${points}`;
}

/** A length of time in the largest unit that divides it. */
export function formatDuration(ms: number): string {
  if (ms % DAY_MS === 0) return count(ms / DAY_MS, "day");
  if (ms % HOUR_MS === 0) return count(ms / HOUR_MS, "hour");
  return ms % MINUTE_MS === 0 ? `${ms / MINUTE_MS} min` : `${ms / 1000} s`;
}

/** What a clock shows. It rounds up, so that 0:00 means that the time is gone. */
export function formatClock(ms: number): string {
  const seconds = Math.ceil(Math.max(ms, 0) / 1000);
  const [minutes, hours] = [Math.floor(seconds / 60), Math.floor(seconds / 3600)];
  if (hours >= 24) return `${Math.floor(hours / 24)}d ${hours % 24}h`;
  if (hours > 0) return `${hours}h ${minutes % 60}m`;
  return `${minutes}:${String(seconds % 60).padStart(2, "0")}`;
}

/** A time as on a timing board. It rounds down, to `digits` of a second. */
export function formatTime(ms: number, digits = 2): string {
  const units = Math.floor(Math.max(ms, 0) / 10 ** (3 - digits));
  const minute = 60 * 10 ** digits;
  const seconds = ((units % minute) / 10 ** digits).toFixed(digits);
  return `${Math.floor(units / minute)}:${seconds.padStart(digits ? digits + 3 : 2, "0")}`;
}

/** A difference of times, with its sign. */
export function formatGap(ms: number): string {
  const size = Math.abs(ms);
  return (ms < 0 ? "−" : "+") + (size < MINUTE_MS ? (size / 1000).toFixed(2) : formatTime(size));
}

export function formatDate(atMs: number): string {
  return new Date(atMs).toLocaleDateString("en-GB", { dateStyle: "medium" });
}

export function formatMoment(atMs: number): string {
  return new Date(atMs).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
}

/** When something ends that may also last until it is ended by hand. */
export function formatUntil(untilMs: number | null): string {
  return untilMs === null ? "until further notice" : `until ${formatMoment(untilMs)}`;
}

export function formatBytes(bytes: number): string {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1000)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

export function formatAge(atMs: number, nowMs = Date.now()): string {
  const ms = nowMs - atMs;
  if (ms < MINUTE_MS) return "just now";
  if (ms < HOUR_MS) return `${Math.floor(ms / MINUTE_MS)} min ago`;
  return ms < DAY_MS ? `${count(Math.floor(ms / HOUR_MS), "hour")} ago` : formatDate(atMs);
}

export function ordinal(rank: number): string {
  const teen = Math.floor(rank / 10) % 10 === 1;
  return `${rank}${(!teen && ["st", "nd", "rd"][(rank % 10) - 1]) || "th"}`;
}

/** A name from the wire, such as `put_back`, as words. */
export function spelled(name: string): string {
  return name.replaceAll("_", " ");
}
