// Calls the server's HTTP API.
import type {
  Board,
  Digest,
  Insights,
  LogEntry,
  LogPage,
  MatchId,
  MatchInfo,
  NodeInfo,
  Places,
  Player,
  PlayerId,
  PlayerInsights,
  Profile,
  Rated,
  Remark,
  ServerInfo,
} from "../generated/protocol";
import { nodes } from "./nodes";
import { Refusal } from "./refusal";

const TIMEOUT_MS = 10_000;
const DOWNLOAD_TIMEOUT_MS = 120_000;

export type Query = Record<string, string | number | null>;

/** Whose requests these are. */
interface Caller {
  /** Settles once the page knows who it is. */
  identified(): Promise<void>;
  bearer(): string | null;
  /** Whether passwords may go to the node in use. */
  isSafe(): boolean;
}

let caller: Caller = { identified: async () => {}, bearer: () => null, isSafe: () => false };

export function setCaller(given: Caller): void {
  caller = given;
}

export async function get<T>(path: string, query: Query = {}): Promise<T> {
  return (await request(path, query, {})).json();
}

/** For a request that changes something. An answer without a body gives `undefined`. */
export async function send<T = void>(
  method: "POST" | "PUT" | "DELETE",
  path: string,
  body?: object | string,
  query: Query = {},
): Promise<T> {
  const json = body && {
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  const response = await request(path, query, { method, ...json });
  return response.status === 204 ? (undefined as T) : response.json();
}

/** Posts a password, or what is as good as one. */
export async function sendSecret<T = void>(path: string, body: object): Promise<T> {
  await caller.identified();
  if (!caller.isSafe()) throw new Error("This connection is not private.");
  return send("POST", path, body);
}

async function download(path: string, query: Query = {}, cache: RequestCache = "default") {
  return new Uint8Array(await (await request(path, query, slow(cache))).arrayBuffer());
}

/** For an answer that may take long. */
export function slow(cache: RequestCache): RequestInit {
  return { cache, signal: AbortSignal.timeout(DOWNLOAD_TIMEOUT_MS) };
}

/** Every request bears the account's token, since a server may show strangers nothing. */
export async function request(path: string, query: Query, init: RequestInit): Promise<Response> {
  await caller.identified();
  const url = new URL(`/api/${path}`, nodes.origin);
  for (const [key, value] of Object.entries(query)) {
    if (value !== null) url.searchParams.set(key, String(value));
  }
  return fetchAs(caller.bearer(), url, init);
}

async function fetchAs(token: string | null, url: URL, init: RequestInit = {}): Promise<Response> {
  const headers = new Headers(init.headers);
  if (token !== null) headers.set("Authorization", `Bearer ${token}`);
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const response = await fetch(url, { cache: "no-store", signal, ...init, headers }).catch(() => {
    throw new Error("The server cannot be reached.");
  });
  if (response.ok) return response;
  // A proxy in front of the server has error pages of its own.
  const rejection = await response.json().catch(() => null);
  throw rejection?.reason
    ? new Refusal(rejection)
    : new Error(`The server answered with status ${response.status}.`);
}

/** It waits for no sign-in, because its answer says whether a member's token may go to that node. */
export async function fetchServer(origin: URL, token: string | null = null): Promise<ServerInfo> {
  return (await fetchAs(token, new URL("/api/server", origin))).json();
}

export const fetchNodes = () => get<NodeInfo[]>("nodes");
export const fetchProfile = (id: PlayerId) => get<Profile>(`players/${id}`);
export const fetchPlayers = (search: string) => get<Player[]>("players", { search });
export const fetchLeaderboard = (game: string) => get<Rated[]>(`leaderboards/${game}`);
export const fetchBestTimes = (game: string) => get<Board[]>(`best-times/${game}`);
export const fetchScenery = (hash: Digest) => download(`scenery/${hash}`);

export const fetchInsights = (game: string) => get<Insights>(`insights/${game}`);
export const fetchPlayerInsights = (game: string, id: PlayerId) =>
  get<PlayerInsights>(`insights/${game}/players/${id}`);
export const fetchPlaces = (game: string, scenery: Digest) =>
  get<Places>(`insights/${game}/places/${scenery}`);
/** What it holds is the game's own affair. */
export const fetchAnalysis = async <T>(game: string, scenery: Digest): Promise<T> =>
  (await request(`insights/${game}/analysis/${scenery}`, {}, slow("no-store"))).json();

/** What a spectator saw of a real-time match that is over. After a restore it may end otherwise. */
export const fetchReel = (id: MatchId, code: string | null) =>
  download(`matches/${id}/reel`, { code }, "no-cache");

/** The expert's remarks on a match that is over. It may have others to go through first. */
export async function fetchReview(id: MatchId, code: string | null): Promise<Remark[]> {
  return (await request(`matches/${id}/review`, { code }, slow("no-cache"))).json();
}

export const fetchMatch = (id: MatchId, code: string | null) =>
  get<MatchInfo>(`matches/${id}`, { code });

/** Matches, newest first, with the caller's private ones. */
export const fetchMatches = (query: Query) => get<MatchInfo[]>("matches", query);

/** The whole log of a match that is over, with the reasons for its moves. */
export async function fetchLog(id: MatchId, code: string | null): Promise<LogEntry[]> {
  const entries: LogEntry[] = [];
  let after: number | null = 0;
  while (after !== null) {
    const page: LogPage = await get(`matches/${id}/log`, { code, after });
    entries.push(...page.entries);
    after = page.next;
  }
  return entries;
}
