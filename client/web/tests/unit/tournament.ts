// Makes up the parts of a tournament.
import type {
  TournamentGame,
  TournamentInfo,
  TournamentRules,
  TournamentStanding,
} from "../../src/generated/protocol";

export function rulesOf(changes: Partial<TournamentRules> = {}): TournamentRules {
  return {
    game: "carcassonne",
    system: "swiss",
    options: {},
    turn_ms: 120_000,
    scenery: null,
    open_to: "both",
    rounds: 5,
    minutes: null,
    seats: 2,
    both_seats: false,
    arrival_s: 60,
    rest_s: 20,
    test: null,
    own_bots: null,
    ...changes,
  };
}

export function infoOf(changes: Partial<TournamentInfo> = {}): TournamentInfo {
  return {
    id: "3k9d0v7qzm",
    title: "Club night",
    organiser: null,
    rules: rulesOf(),
    code: null,
    status: "running",
    next_status: null,
    note: null,
    starts_at_ms: null,
    started_at_ms: 0,
    ends_at_ms: null,
    ended_at_ms: null,
    rounds_begun: 1,
    entrants: 3,
    games: 0,
    test: null,
    own: null,
    may_organise: false,
    ...changes,
  };
}

export function lineOf(entrant: number, changes: Partial<TournamentStanding> = {}) {
  return {
    entrant,
    player: { id: entrant + 1, name: `Player ${entrant}`, kind: "member" },
    version: null,
    state: "active",
    place: null,
    points: 0,
    wins: 0,
    draws: 0,
    losses: 0,
    unopposed: 0,
    missed: 0,
    lost_turns: 0,
    buchholz_cut1: null,
    buchholz: null,
    sonneborn_berger: null,
    rating: null,
    ...changes,
  } satisfies TournamentStanding;
}

/** Without `points` it is open. With one entrant it is a bye. */
export function gameOf(number: number, entrants: number[], points?: number[], round = 0) {
  const isBye = entrants.length === 1;
  return {
    number,
    round,
    match_id: isBye ? null : `match${number}`,
    ended_at_ms: points ? number : null,
    seats: entrants.map((entrant, seat) => ({
      entrant,
      outcome: points ? (isBye ? "unopposed" : "played") : null,
      rank: points ? 1 + points.filter((it) => it > (points[seat] ?? 0)).length : null,
      side: null,
      points: points?.[seat] ?? null,
      lost_turns: 0,
    })),
  } satisfies TournamentGame;
}
