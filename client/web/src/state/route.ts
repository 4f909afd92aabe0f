// Maps addresses to pages, and navigates without loading a page.
import { signal } from "@preact/signals";
import type { MatchId } from "../generated/protocol";

type Route =
  | {
      page:
        | "lobby"
        | "leaderboard"
        | "account"
        | "inbox"
        | "games"
        | "friends"
        | "admin"
        | "unknown";
    }
  | { page: "match"; id: MatchId; code: string | null }
  | { page: "insights"; game: string | null; player: number | null }
  | { page: "profile"; id: number };

export function parseRoute({ pathname, searchParams }: URL): Route {
  const path = pathname.replace(/\/$/, "");
  if (path === "") return { page: "lobby" };
  if (path === "/leaderboard") return { page: "leaderboard" };
  if (path === "/account") return { page: "account" };
  if (path === "/inbox") return { page: "inbox" };
  if (path === "/games") return { page: "games" };
  if (path === "/friends") return { page: "friends" };
  if (path === "/admin") return { page: "admin" };
  const [insights, game = null, typed] =
    /^\/insights(?:\/([\w-]+)(?:\/(\d{1,15}))?)?$/.exec(path) ?? [];
  if (insights) return { page: "insights", game, player: typed ? Number(typed) : null };
  const match = /^\/m\/([0-9a-hjkmnp-tv-z]{10})$/.exec(path.toLowerCase())?.[1];
  if (match) return { page: "match", id: match, code: searchParams.get("code") };
  const player = /^\/p\/(\d{1,15})$/.exec(path)?.[1];
  return player ? { page: "profile", id: Number(player) } : { page: "unknown" };
}

export function matchPath(id: MatchId, code: string | null): string {
  return code === null ? `/m/${id}` : `/m/${id}?${new URLSearchParams({ code })}`;
}

export function insightsPath(game: string, player?: number): string {
  return player === undefined ? `/insights/${game}` : `/insights/${game}/${player}`;
}

export const route = signal<Route>({ page: "lobby" });

/** Whether the page shows this match. */
export function isAt(id: MatchId | null): boolean {
  return route.value.page === "match" && route.value.id === id;
}

export function navigate(path: string): void {
  const url = new URL(path, location.origin);
  // A forced transport stays in the address, so that it survives a reload.
  const transport = new URLSearchParams(location.search).get("transport");
  if (transport) url.searchParams.set("transport", transport);
  if (url.href !== location.href) history.pushState(null, "", url);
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
