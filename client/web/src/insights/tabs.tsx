// The tabs of Insights, which only admins have.
import { chosenGame } from "../catalogue/games";
import type { Topic } from "../generated/protocol";
import { account } from "../state/client";
import { type ChartFilters, chartsPath, TOPICS } from "../state/route";
import { ABOUT, filtersFor } from "./topics";

/** `topic` is null on the page of player types. The filters go along to the other topics. */
export function InsightsTabs({ topic, filters }: { topic: Topic | null; filters: ChartFilters }) {
  if (!account.admin.value) return null;
  const current = (tab: Topic | null) => (tab === topic ? "page" : undefined);
  return (
    <nav class="page-tabs" aria-label="Insights">
      <a href="/insights" aria-current={current(null)}>
        Types
      </a>
      {TOPICS.map((tab) => (
        <a
          key={tab}
          href={chartsPath(tab, filtersFor(tab, filters, chosenGame.value?.name ?? null))}
          aria-current={current(tab)}
        >
          {ABOUT[tab].title}
        </a>
      ))}
    </nav>
  );
}
