// The topics of the admins' charts, and the filters that each one takes.
import type { Topic } from "../generated/protocol";
import type { ChartFilters } from "../state/route";

interface About {
  title: string;
  /** Whether it counts all games together, may be narrowed to one, or is always about one. */
  games: "all" | "any" | "one";
}

export const ABOUT: Record<Topic, About> = {
  funnel: { title: "Funnel", games: "all" },
  cohorts: { title: "Cohorts", games: "all" },
  visits: { title: "Visits", games: "all" },
  queue: { title: "Queue", games: "any" },
  balance: { title: "Balance", games: "one" },
};

/** Drops a game that the topic ignores, and takes `usualGame` if it needs one. */
export function filtersFor(
  topic: Topic,
  filters: ChartFilters,
  usualGame: string | null,
): ChartFilters {
  const game = { all: null, any: filters.game, one: filters.game ?? usualGame };
  return { ...filters, game: game[ABOUT[topic].games] };
}
