// Chooses the days, the players and the game of the admins' charts. All live in the address.
import { useEffect, useState } from "preact/hooks";
import { gameTitle, hostedGames } from "../catalogue/games";
import { type DayRange, dayNumber, lastDays, today } from "../charts/days";
import type { Topic, Who } from "../generated/protocol";
import { type ChartFilters, chartsPath, navigate } from "../state/route";
import { Choice } from "../widgets/choice";
import { ABOUT } from "./topics";

/** What the server counts when it is given no days. */
const USUAL_DAYS = 30;
const PRESET_DAYS = [7, USUAL_DAYS, 90, 365];
const WHO: { value: Who; label: string }[] = [
  { value: "people", label: "People" },
  { value: "bots", label: "Bots" },
];

export function FilterCard({ topic, filters }: { topic: Topic; filters: ChartFilters }) {
  const change = (changed: Partial<ChartFilters>) =>
    navigate(chartsPath(topic, { ...filters, ...changed }));
  const usual = lastDays(USUAL_DAYS, dayNumber(filters.to) ?? today());
  const range = { from: filters.from ?? usual.from, to: filters.to ?? usual.to };
  const isChosen = ({ from, to }: DayRange) => from === range.from && to === range.to;
  const { title, games } = ABOUT[topic];
  return (
    <section class="card" aria-label="What is counted">
      <div class="card-head">
        <h1>{title}</h1>
        {games !== "all" && (
          <GameField
            game={filters.game}
            optional={games === "any"}
            choose={(game) => change({ game })}
          />
        )}
      </div>
      <div class="chart-filters">
        <Choice
          label="The last"
          choices={PRESET_DAYS.map((days) => ({ value: days, label: `${days} days` }))}
          value={PRESET_DAYS.find((days) => isChosen(lastDays(days))) ?? 0}
          choose={(days) => change(lastDays(days))}
        />
        <RangeForm range={range} choose={change} />
        <Choice label="Who" choices={WHO} value={filters.who} choose={(who) => change({ who })} />
      </div>
    </section>
  );
}

/** It waits for its button, because a date field has a new value after each digit of a year. */
function RangeForm({ range, choose }: { range: DayRange; choose(range: DayRange): void }) {
  const [draft, setDraft] = useState(range);
  useEffect(() => setDraft(range), [range.from, range.to]);
  const submit = (event: Event) => {
    event.preventDefault();
    choose(draft);
  };
  const field = (name: keyof DayRange, label: string) => (
    <label class="field">
      <span>{label}</span>
      <input
        required
        type="date"
        name={name}
        max="9999-12-31"
        value={draft[name]}
        onInput={({ currentTarget: { value } }) => setDraft((old) => ({ ...old, [name]: value }))}
      />
    </label>
  );
  return (
    <form aria-label="Show these days" onSubmit={submit}>
      {field("from", "From")}
      {field("to", "To")}
      <button type="submit" aria-label="Show these days">
        Show
      </button>
    </form>
  );
}

interface GameProps {
  game: string | null;
  optional: boolean;
  choose(game: string | null): void;
}

function GameField({ game, optional, choose }: GameProps) {
  // An address may name a game that the server no longer hosts.
  const names = new Set([...hostedGames.value.map(({ name }) => name), ...(game ? [game] : [])]);
  return (
    <select
      aria-label="Game"
      value={game ?? ""}
      onChange={(event) => choose(event.currentTarget.value || null)}
    >
      {optional && <option value="">All games</option>}
      {[...names].map((name) => (
        <option key={name} value={name}>
          {gameTitle(name)}
        </option>
      ))}
    </select>
  );
}
