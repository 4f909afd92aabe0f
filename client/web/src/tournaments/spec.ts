// Turns what an organiser has chosen and typed into a request for a tournament.
import type { OpenTo, TournamentSpec, TournamentSystem } from "../generated/protocol";

/** Gives the text of a form's field, which is empty if the form has none of that name. */
type Typed = (name: string) => string;

/** What is chosen by buttons. */
export interface Format {
  system: Exclude<TournamentSystem, "ladder">;
  seats: number;
  openTo: OpenTo;
  isPrivate: boolean;
}

export type Terms = Pick<TournamentSpec, "game" | "options" | "turn_ms" | "scenery">;

/** A gauntlet is for bots in pairs, whatever was chosen for another system. */
export function constrained(format: Format): Format {
  return format.system === "gauntlet" ? { ...format, seats: 2, openTo: "bots" } : format;
}

/** An empty field leaves the choice to the server. */
export function specOf(terms: Terms, format: Format, typed: Typed): TournamentSpec {
  const number = (name: string) => (typed(name) === "" ? null : Number(typed(name)));
  const { system, seats, openTo, isPrivate } = constrained(format);
  return {
    ...terms,
    title: typed("title").trim(),
    system,
    seats,
    open_to: openTo,
    private: isPrivate,
    starts_at_ms: startOf(typed),
    rounds: number("rounds"),
    minutes: number("minutes"),
    both_seats: typed("both_seats") === "" ? null : typed("both_seats") === "twice",
    arrival_s: number("arrival_s"),
    rest_s: number("rest_s"),
    test:
      system === "gauntlet"
        ? {
            elo0: Number(typed("elo0")),
            elo1: Number(typed("elo1")),
            alpha: Number(typed("alpha")),
            beta: Number(typed("beta")),
          }
        : null,
  };
}

/** The field `start` is in the device's time zone. */
export function startOf(typed: Typed): number | null {
  return typed("start") === "" ? null : new Date(typed("start")).getTime();
}

/** A moment as a `datetime-local` field holds it. */
export function localMinute(atMs: number): string {
  const offsetMs = new Date(atMs).getTimezoneOffset() * 60_000;
  return new Date(atMs - offsetMs).toISOString().slice(0, 16);
}
