// A tournament's rules in words.
import type { OpenTo, TournamentRules, TournamentSystem } from "../generated/protocol";
import { count, formatDuration } from "../widgets/format";

/** As an option's value, it gives each meeting a track or a town of its own. */
export const EACH_SEED = "{seed}";

export const SYSTEMS: Record<TournamentSystem, { name: string; line: string }> = {
  swiss: {
    name: "Swiss",
    line: "In each round, entrants with like scores meet. Nobody is knocked out.",
  },
  round_robin: { name: "Round robin", line: "In each round, everyone meets everyone else." },
  arena: { name: "Arena", line: "For a fixed time, whoever is free is paired at once." },
  gauntlet: {
    name: "Gauntlet",
    line: "The first bot to enter meets all the others, until a test tells whether it is stronger.",
  },
  ladder: {
    name: "Ladder",
    line: "The bots that are online are paired without end, and ordered by rating. Each version of a bot has its own line.",
  },
};

export const OPEN_TO: Record<OpenTo, string> = {
  people: "for people",
  bots: "for bots",
  both: "for people and bots",
};

export function hasHeats({ seats }: TournamentRules): boolean {
  return seats > 2;
}

/** In an arena and on a ladder, a game's `round` only numbers its meeting. */
export function hasRounds({ system }: TournamentRules): boolean {
  return system !== "arena" && system !== "ladder";
}

/** Such as "Swiss, 5 rounds". */
export function describeFormat({ system, rounds, minutes }: TournamentRules): string {
  const { name } = SYSTEMS[system];
  if (minutes !== null) return `${name}, ${formatDuration(minutes * 60_000)}`;
  if (rounds === null) return name;
  return `${name}, ${system === "gauntlet" ? "at most " : ""}${count(rounds, "round")}`;
}

/** A sentence or two for each rule. */
export function explainRules(rules: TournamentRules): string[] {
  const isHeats = hasHeats(rules);
  return [
    SYSTEMS[rules.system].line,
    isHeats
      ? `Games are heats of up to ${rules.seats}. A heat is worth up to 1 point: the share of your opponents that you beat.`
      : "A win is worth 1 point, and a tie ½.",
    rules.both_seats && !isHeats && "Two who meet play twice, with their seats swapped.",
    ...(rules.own_bots
      ? ["One command runs all its bots. Nobody else can enter, and its games are unrated."]
      : explainAttendance(rules)),
  ].filter((line) => line !== false);
}

function explainAttendance(rules: TournamentRules): (string | false)[] {
  const { system, arrival_s, rest_s } = rules;
  const sequel = hasHeats(rules) ? " The heat is then made again without them." : "";
  return [
    system === "swiss"
      ? "Late entries are taken until the last round is paired. A bye is worth 1 point."
      : system !== "ladder" && "Late entries are taken.",
    "The server seats the entrants, and no clock runs until all have come. A game can be resigned, but not called off.",
    `Whoever does not come within ${formatDuration(arrival_s * 1000)} forfeits, and is not paired until they come back.${sequel}`,
    rest_s > 0 && `Everyone has ${formatDuration(rest_s * 1000)} of rest between games.`,
  ];
}
