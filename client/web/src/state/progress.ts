// A page's copy of a match's log, and how an update bears on it.
import type { Clock, Entry, Update } from "../generated/protocol";

/** More than any board game has, and a bound on a match that never ends. */
const ENTRIES = 4096;

/** A match's log as far as it has come, with what the server says of its end. */
export interface Progress {
  upto: number;
  epoch: number;
  entries: Entry<unknown>[];
  view: unknown;
  legal: unknown[];
  clocks: Clock[];
  /** When the clocks were read, by `performance.now()`. */
  receivedMs: number;
}

/** Whether the server's log still holds what `known` does. After a restore it may not. */
export function continues(known: Progress, update: Update): boolean {
  if (update.upto < known.upto) return false;
  // With nothing in common to compare, only an unchanged epoch vouches for it.
  if (update.after >= known.upto) return update.epoch === known.epoch;
  const from = Math.max(update.after, (known.entries[0]?.seq ?? 1) - 1);
  const shared = (entries: Entry<unknown>[]) =>
    JSON.stringify(entries.filter(({ seq }) => seq > from && seq <= known.upto));
  return shared(known.entries) === shared(update.entries);
}

export function advanced(known: Progress | null, update: Update): Progress {
  const fresh = update.entries.filter((entry) => entry.seq > (known?.upto ?? 0));
  return {
    upto: update.upto,
    epoch: update.epoch,
    entries: [...(known?.entries ?? []), ...fresh].slice(-ENTRIES),
    view: update.view ?? known?.view,
    legal: update.legal ?? [],
    clocks: update.clocks,
    receivedMs: performance.now(),
  };
}
