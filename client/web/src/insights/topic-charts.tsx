// Loads and lists the charts of one topic.
import { useState } from "preact/hooks";
import { ChartCard } from "../charts/chart-card";
import { isEmpty } from "../charts/columns";
import { formatRange } from "../charts/days";
import type { Charts, Topic } from "../generated/protocol";
import { fetchCharts } from "../net/admin";
import { type ChartFilters, chartsPath } from "../state/route";
import { useLoading } from "../widgets/loading";
import "../charts/charts.css";

interface Props {
  topic: Topic;
  filters: ChartFilters;
}

export function TopicCharts({ topic, filters }: Props) {
  const [tries, setTries] = useState(0);
  // Each request has a component of its own, so no answer is shown under another's filters.
  return (
    <Answer
      key={`${chartsPath(topic, filters)} ${tries}`}
      topic={topic}
      filters={filters}
      retry={() => setTries(tries + 1)}
    />
  );
}

function Answer({ topic, filters, retry }: Props & { retry(): void }) {
  const { value, problem } = useLoading(() => fetchCharts(topic, filters), []);
  if (value) return <Cards topic={topic} filters={filters} answer={value} />;
  if (problem === null) return <p class="empty pending">Loading…</p>;
  return (
    <div class="card chart-failure" role="alert">
      <p class="problem user-text">{problem}</p>
      <button type="button" onClick={retry}>
        Try again
      </button>
    </div>
  );
}

function Cards({ topic, filters, answer }: Props & { answer: Charts }) {
  const { who, game } = filters;
  const other = who === "people" ? "bots" : "people";
  const file = (name: string) =>
    `${[...new Set([topic, name]), game, who, answer.from, answer.to].filter(Boolean).join("_")}.csv`;
  return (
    <>
      <p class="quiet counted" role="status">
        {who === "people" ? "People" : "Bots"}, {formatRange(answer)}. Days are in UTC.
      </p>
      {answer.charts.every(isEmpty) && (
        <p class="notice nothing-counted">
          There is nothing in these days. Try a longer range{game && ", another game"} or{" "}
          <a href={chartsPath(topic, { ...filters, who: other })}>count {other} instead</a>.
        </p>
      )}
      {answer.charts.map((chart) => (
        <ChartCard key={chart.name} chart={chart} range={answer} file={file(chart.name)} />
      ))}
    </>
  );
}
