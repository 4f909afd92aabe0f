// Maps addresses to pages, and navigates without loading a page.
import { signal } from "@preact/signals";
import type { MatchId, Topic, Who } from "../generated/protocol";

export const CONSOLE_TABS = [
  "reports",
  "players",
  "matches",
  "chat",
  "invitations",
  "maps",
  "notice",
  "log",
  "nodes",
] as const;
export type ConsoleTab = (typeof CONSOLE_TABS)[number];

export interface ConsoleRoute {
  page: "admin";
  tab: ConsoleTab;
  /** The player or the line of chat that is shown in place of the list. */
  id: number | null;
  /** The list's search and filters. */
  filters: Record<string, string>;
}

export const TOPICS: readonly Topic[] = ["funnel", "cohorts", "visits", "queue", "balance"];

/** What the admins' charts count. Null leaves the choice to the server, which also checks them. */
export type ChartFilters = {
  from: string | null;
  to: string | null;
  who: Who;
  game: string | null;
};

export const NO_FILTERS: ChartFilters = { from: null, to: null, who: "people", game: null };

export interface ChartsRoute {
  page: "charts";
  topic: Topic;
  filters: ChartFilters;
}

type Route =
  | {
      page:
        | "lobby"
        | "leaderboard"
        | "tournaments"
        | "account"
        | "inbox"
        | "games"
        | "friends"
        | "signed-in"
        | "unknown";
    }
  | ConsoleRoute
  | ChartsRoute
  | { page: "join" | "reset"; secret: string }
  | { page: "match"; id: MatchId; code: string | null }
  | { page: "tournament" | "projector"; id: string; code: string | null }
  | { page: "insights"; game: string | null; player: number | null }
  | { page: "profile"; id: number };

export function parseRoute({ pathname, searchParams, hash }: URL): Route {
  const path = pathname.replace(/\/$/, "");
  if (path === "") return { page: "lobby" };
  if (path === "/leaderboard") return { page: "leaderboard" };
  if (path === "/tournaments") return { page: "tournaments" };
  if (path === "/account") return { page: "account" };
  if (path === "/inbox") return { page: "inbox" };
  if (path === "/games") return { page: "games" };
  if (path === "/friends") return { page: "friends" };
  if (path === "/signed-in") return { page: "signed-in" };
  if (path === "/join") return { page: "join", secret: hash.slice(1) };
  if (path === "/reset") return { page: "reset", secret: hash.slice(1) };
  if (path.startsWith("/admin")) return parseConsoleRoute(path, searchParams);
  const topic = TOPICS.find((it) => path === `/insights/admin/${it}`);
  if (topic) return { page: "charts", topic, filters: parseChartFilters(searchParams) };
  const [insights, game = null, typed] =
    /^\/insights(?:\/([\w-]+)(?:\/(\d{1,15}))?)?$/.exec(path) ?? [];
  if (insights) return { page: "insights", game, player: typed ? Number(typed) : null };
  const match = /^\/m\/([0-9a-hjkmnp-tv-z]{10})$/.exec(path.toLowerCase())?.[1];
  if (match) return { page: "match", id: match, code: searchParams.get("code") };
  const [, id, projector] =
    /^\/tournaments\/([\w-]{1,64})(\/projector)?$/.exec(path.toLowerCase()) ?? [];
  if (id)
    return { page: projector ? "projector" : "tournament", id, code: searchParams.get("code") };
  const player = /^\/p\/(\d{1,15})$/.exec(path)?.[1];
  return player ? { page: "profile", id: Number(player) } : { page: "unknown" };
}

function parseConsoleRoute(path: string, query: URLSearchParams): Route {
  const [whole, name = "reports", id] = /^\/admin(?:\/(\w+)(?:\/(\d{1,15}))?)?$/.exec(path) ?? [];
  const tab = CONSOLE_TABS.find((it) => it === name);
  if (!whole || !tab || (id && tab !== "players" && tab !== "chat")) return { page: "unknown" };
  return { page: "admin", tab, id: id ? Number(id) : null, filters: Object.fromEntries(query) };
}

function parseChartFilters(query: URLSearchParams): ChartFilters {
  const given = (key: string) => query.get(key) || null;
  const who = given("who") === "bots" ? "bots" : "people";
  return { from: given("from"), to: given("to"), who, game: given("game") };
}

/** A filter that has its default is left out. */
export function chartsPath(topic: Topic, filters: ChartFilters): string {
  const query = new URLSearchParams();
  for (const key of ["from", "to", "who", "game"] as const) {
    const value = filters[key];
    if (value !== null && value !== NO_FILTERS[key]) query.set(key, value);
  }
  return `/insights/admin/${topic}${String(query) && `?${query}`}`;
}

/** An empty filter is left out. */
export function consolePath(
  tab: ConsoleTab,
  filters: Record<string, string | number> = {},
): string {
  const given = Object.entries(filters).filter(([, value]) => value !== "");
  const query = new URLSearchParams(given.map(([key, value]) => [key, String(value)]));
  return given.length > 0 ? `/admin/${tab}?${query}` : `/admin/${tab}`;
}

function withCode(path: string, code: string | null): string {
  return code === null ? path : `${path}?${new URLSearchParams({ code })}`;
}

export function matchPath(id: MatchId, code: string | null): string {
  return withCode(`/m/${id}`, code);
}

export function tournamentPath(id: string, code: string | null): string {
  return withCode(`/tournaments/${id}`, code);
}

export function projectorPath(id: string, code: string | null): string {
  return withCode(`/tournaments/${id}/projector`, code);
}

export function insightsPath(game: string, player?: number): string {
  return player === undefined ? `/insights/${game}` : `/insights/${game}/${player}`;
}

export const route = signal<Route>({ page: "lobby" });

/** Whether the page shows this match. */
export function isAt(id: MatchId | null): boolean {
  return route.value.page === "match" && route.value.id === id;
}

/** With `replace`, the present address leaves the history, as one that holds a secret must. */
export function navigate(path: string, { replace = false } = {}): void {
  const url = new URL(path, location.origin);
  // A forced transport stays in the address, so that it survives a reload.
  const transport = new URLSearchParams(location.search).get("transport");
  if (transport) url.searchParams.set("transport", transport);
  if (replace) history.replaceState(null, "", url);
  else if (url.href !== location.href) history.pushState(null, "", url);
  const from = route.value.page;
  route.value = parseRoute(url);
  // Choosing a player changes one card of that page.
  if (from !== "insights" || route.value.page !== from) scrollTo(0, 0);
}

/** Makes `route` follow the address, and plain links change it without loading a page. */
export function startRouting(): void {
  const read = () => {
    route.value = parseRoute(new URL(location.href));
  };
  read();
  addEventListener("popstate", read);
  addEventListener("click", (event) => {
    const path = (event.target as Element).closest("a")?.getAttribute("href");
    const modified = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
    if (!path?.startsWith("/") || modified) return;
    event.preventDefault();
    navigate(path);
  });
}
