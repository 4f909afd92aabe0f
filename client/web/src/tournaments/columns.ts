// The columns of figures in a tournament's table, and what each means.
import type { TournamentRules, TournamentStanding } from "../generated/protocol";
import { isBot } from "../widgets/player-name";
import { formatPoints } from "./results";

export interface Column {
  heading: string;
  meaning?: string;
  /** Whether the table is ordered by it. */
  isMain?: boolean;
  /** `null` where an entrant has no such figure. */
  text(line: TournamentStanding): string | null;
}

const optional = (points: number | null) => (points === null ? null : formatPoints(points));

const POINTS: Column = { heading: "Points", text: ({ points }) => formatPoints(points) };

const RECORD: Column = {
  heading: "W–T–L",
  meaning:
    "The games won, tied and lost, without byes and forfeits. In a heat, any place but the first is a loss.",
  text: ({ wins, draws, losses }) => `${wins}–${draws}–${losses}`,
};

const some = (count: number) => (count > 0 ? String(count) : null);

const UNPLAYED: Column[] = [
  {
    heading: "Free",
    meaning: "The byes and the wins by forfeit, each of which gives a point.",
    text: ({ unopposed }) => some(unopposed),
  },
  {
    heading: "Missed",
    meaning: "The games that were forfeited.",
    text: ({ missed }) => some(missed),
  },
];

const TIE_BREAKS: Column[] = [
  {
    heading: "Cut 1",
    meaning: "A tie-break: Buchholz without its least part.",
    text: (line) => optional(line.buchholz_cut1),
  },
  {
    heading: "Buchholz",
    meaning: "A tie-break: the sum of the opponents' points.",
    text: (line) => optional(line.buchholz),
  },
  {
    heading: "SB",
    meaning:
      "Sonneborn–Berger, a tie-break: the sum of the opponents' points, each times what was scored against them.",
    text: (line) => optional(line.sonneborn_berger),
  },
];

const RATING: Column = {
  heading: "Rating",
  meaning: "The strength on Elo's scale, from these games alone. The entrants' mean is 1500.",
  text: ({ rating }) => rating && String(Math.round(rating.points)),
};

const INTERVAL: Column = {
  heading: "95% interval",
  meaning: "Where the true strength is likely to lie. It narrows as more games are played.",
  text: ({ rating }) => rating && `${Math.round(rating.low)}–${Math.round(rating.high)}`,
};

const LOST_TURNS: Column = {
  heading: "Lost turns",
  meaning: "The turns on which the server had to move for the entrant.",
  text: ({ lost_turns }) => some(lost_turns),
};

/** The one that orders the table comes first. One that is empty for everyone is left out. */
export function columnsOf(rules: TournamentRules, standings: TournamentStanding[]): Column[] {
  const hasBots = standings.some(({ player }) => isBot(player));
  const all =
    rules.system === "ladder"
      ? [{ ...RATING, isMain: true }, INTERVAL, POINTS, RECORD, ...UNPLAYED, LOST_TURNS]
      : [
          { ...POINTS, isMain: true },
          ...TIE_BREAKS,
          RECORD,
          ...UNPLAYED,
          ...(hasBots ? [RATING, INTERVAL, LOST_TURNS] : []),
        ];
  return all.filter(({ isMain, text }) => isMain || standings.some((it) => text(it) !== null));
}
