// A listing's search field and filters. They live in the address, so that Back and links work.
import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { TEXT_CHARS } from "../generated/protocol";
import { fetchRecord } from "../net/admin";
import type { Query } from "../net/api";
import { type ConsoleRoute, consolePath, navigate } from "../state/route";
import { IconButton } from "../widgets/icon";
import { useLoading } from "../widgets/loading";
import { RecordLink } from "./links";

/** The filters that a listing knows. An address may hold others. */
export function queryOf({ filters }: ConsoleRoute, ...keys: string[]): Query {
  return Object.fromEntries(["search", ...keys].map((key) => [key, filters[key] || null]));
}

function change({ tab, filters }: ConsoleRoute, key: string, value: string): void {
  navigate(consolePath(tab, { ...filters, [key]: value }));
}

interface Props {
  route: ConsoleRoute;
  label: string;
}

/** `label` says what is searched. The children are `Filter`s. */
export function Filters({ route, label, children }: Props & { children?: ComponentChildren }) {
  const { search = "", player, match_id } = route.filters;
  const text = useSignal(search);
  useEffect(() => {
    text.value = search;
  }, [search]);
  const submit = (event: Event) => {
    event.preventDefault();
    change(route, "search", text.value.trim());
  };
  return (
    <div class="filters">
      <form class="form inline" aria-label="Search" onSubmit={submit}>
        <input
          type="search"
          name="search"
          dir="auto"
          autocomplete="off"
          aria-label={label}
          placeholder={label}
          maxLength={TEXT_CHARS}
          value={text.value}
          onInput={({ currentTarget }) => {
            text.value = currentTarget.value;
          }}
        />
        <button type="submit">Search</button>
      </form>
      {children}
      {player && (
        <Narrowed remove={() => change(route, "player", "")} label="Show all players">
          Only <FilteredPlayer key={player} id={Number(player)} />
        </Narrowed>
      )}
      {match_id && (
        <Narrowed remove={() => change(route, "match_id", "")} label="Show all matches">
          Only match {match_id}
        </Narrowed>
      )}
    </div>
  );
}

/** `choices` are values with their labels. The first, whose value is empty, is the default. */
export function Filter({
  route,
  label,
  name,
  choices,
}: Props & { name: string; choices: [string, string][] }) {
  return (
    <select
      aria-label={label}
      value={route.filters[name] ?? ""}
      onChange={({ currentTarget }) => change(route, name, currentTarget.value)}
    >
      {choices.map(([value, text]) => (
        <option key={value} value={value}>
          {text}
        </option>
      ))}
    </select>
  );
}

function Narrowed(props: { label: string; remove(): void; children: ComponentChildren }) {
  return (
    <span class="narrowed">
      {props.children}
      <IconButton icon="close" label={props.label} onClick={props.remove} />
    </span>
  );
}

function FilteredPlayer({ id }: { id: number }) {
  const { value } = useLoading(() => fetchRecord(id), []);
  return value ? <RecordLink player={value.player} /> : <span>#{id}</span>;
}
