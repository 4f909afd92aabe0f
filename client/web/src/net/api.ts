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

type Query = Record<string, string | number | null>;

async function get<T>(path: string, query: Query = {}, token: string | null = null): Promise<T> {
  const headers: HeadersInit = token ? { Authorization: `Bearer ${token}` } : {};
  return (await request(path, query, { headers })).json();
}

async function download(path: string, query: Query = {}, cache: RequestCache = "default") {
  return new Uint8Array(await (await request(path, query, slow(cache))).arrayBuffer());
}

/** For an answer that may take long. */
function slow(cache: RequestCache): RequestInit {
  return { cache, signal: AbortSignal.timeout(DOWNLOAD_TIMEOUT_MS) };
}

export async function request(
  path: string,
  query: Query,
  init: RequestInit,
  origin = nodes.origin,
) {
  const url = new URL(`/api/${path}`, origin);
  for (const [key, value] of Object.entries(query)) {
    if (value !== null) url.searchParams.set(key, String(value));
  }
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const response = await fetch(url, { cache: "no-store", signal, ...init }).catch(() => {
    throw new Error("The server cannot be reached.");
  });
  if (response.ok) return response;
  // A proxy in front of the server has error pages of its own.
  const rejection = await response.json().catch(() => null);
  throw rejection?.reason
    ? new Refusal(rejection)
    : new Error(`The server answered with status ${response.status}.`);
}

export const fetchServer = async (origin: URL): Promise<ServerInfo> =>
  (await request("server", {}, {}, origin)).json();
export const fetchNodes = (token: string | null) => get<NodeInfo[]>("nodes", {}, token);
export const fetchProfile = (id: PlayerId) => get<Profile>(`players/${id}`);
export const fetchPlayers = (search: string) => get<Player[]>("players", { search });
export const fetchLeaderboard = (game: string) => get<Rated[]>(`leaderboards/${game}`);
export const fetchBestTimes = (game: string) => get<Board[]>(`best-times/${game}`);
export const fetchScenery = (hash: Digest) => download(`scenery/${hash}`);

/** These take a token: a person's own are private, and a server may show all to its admins alone. */
export const fetchInsights = (game: string, token: string | null) =>
  get<Insights>(`insights/${game}`, {}, token);
export const fetchPlayerInsights = (game: string, id: PlayerId, token: string | null) =>
  get<PlayerInsights>(`insights/${game}/players/${id}`, {}, token);
export const fetchPlaces = (game: string, scenery: Digest, token: string | null) =>
  get<Places>(`insights/${game}/places/${scenery}`, {}, token);

/** What a spectator saw of a real-time match that is over. After a restore it may end otherwise. */
export const fetchReel = (id: MatchId, code: string | null) =>
  download(`matches/${id}/reel`, { code }, "no-cache");

/** The expert's remarks on a match that is over. It may have others to go through first. */
export async function fetchReview(id: MatchId, code: string | null): Promise<Remark[]> {
  return (await request(`matches/${id}/review`, { code }, slow("no-cache"))).json();
}

export const fetchMatch = (id: MatchId, code: string | null, token: string | null) =>
  get<MatchInfo>(`matches/${id}`, { code }, token);

/** Matches, newest first. The token adds its owner's private ones. */
export const fetchMatches = (query: Query, token: string | null = null) =>
  get<MatchInfo[]>("matches", query, token);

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
