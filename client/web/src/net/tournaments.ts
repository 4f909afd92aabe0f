// Calls the HTTP API's paths for tournaments.
import type {
  TournamentGame,
  TournamentInfo,
  TournamentList,
  TournamentOrder,
  TournamentPage,
  TournamentSpec,
} from "../generated/protocol";
import { get, request, send, slow } from "./api";

/** Names a tournament. A private one needs its code. */
export type TournamentKey = Pick<TournamentInfo, "id" | "code">;

/** With `from`, games come in ascending order, and otherwise newest first. */
export type GameQuery = { from?: number; before?: number; entrant?: number };

export const listTournaments = (before: string | null) =>
  get<TournamentList>("tournaments", { before });

export const createTournament = (spec: TournamentSpec) =>
  send<TournamentInfo>("POST", "tournaments", spec);

export const fetchTournament = ({ id, code }: TournamentKey) =>
  get<TournamentPage>(`tournaments/${id}`, { code });

export const fetchGames = ({ id, code }: TournamentKey, query: GameQuery) =>
  get<TournamentGame[]>(`tournaments/${id}/games`, { ...query, code });

export const sendOrder = ({ id, code }: TournamentKey, order: TournamentOrder) =>
  send<TournamentInfo>("POST", `tournaments/${id}/orders`, order, { code });

export async function fetchCsv({ id, code }: TournamentKey, table: "standings" | "games") {
  return (await request(`tournaments/${id}/${table}.csv`, { code }, slow("no-store"))).blob();
}
