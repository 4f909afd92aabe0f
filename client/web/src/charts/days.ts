// Days in UTC, as text such as `2027-01-31` and as numbers that count from 1970.

const DAY_MS = 86_400_000;

export interface DayRange {
  from: string;
  to: string;
}

/** Null for anything but a day that the calendar has. */
export function dayNumber(text: unknown): number | null {
  if (typeof text !== "string" || !/^\d{4}-\d\d-\d\d$/.test(text)) return null;
  const day = Date.parse(text) / DAY_MS;
  return Number.isFinite(day) && dayText(day) === text ? day : null;
}

export function dayText(day: number): string {
  return new Date(day * DAY_MS).toISOString().slice(0, 10);
}

export function today(nowMs = Date.now()): number {
  return Math.floor(nowMs / DAY_MS);
}

/** So many days, of which `last` is the last. */
export function lastDays(days: number, last = today()): DayRange {
  return { from: dayText(last - days + 1), to: dayText(last) };
}

export function formatDay(day: number, withYear = true): string {
  return new Date(day * DAY_MS).toLocaleDateString("en-GB", {
    timeZone: "UTC",
    day: "numeric",
    month: "short",
    year: withYear ? "numeric" : undefined,
  });
}

export function formatRange({ from, to }: DayRange): string {
  const [first, last] = [dayNumber(from), dayNumber(to)];
  if (first === null || last === null) return `${from} to ${to}`;
  return first === last ? formatDay(first) : `${formatDay(first)} to ${formatDay(last)}`;
}
