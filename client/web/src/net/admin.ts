// Calls the HTTP API's paths for admins.
import type {
  AdminAction,
  Announce,
  Charts,
  ChatContext,
  ChatLine,
  Digest,
  Impose,
  InvitationLink,
  IssuedLink,
  MatchCode,
  MatchId,
  MatchRecord,
  NewInvitationLink,
  Page,
  PlayerId,
  PlayerRecord,
  Report,
  SanctionKind,
  Topic,
  UploadRecord,
} from "../generated/protocol";
import { get, type Query, request, send, slow } from "./api";

export const listPlayers = (query: Query) => get<Page<PlayerRecord>>("admin/players", query);
export const fetchRecord = (id: PlayerId) => get<PlayerRecord>(`admin/players/${id}`);
export const erasePlayer = (id: PlayerId) => send("DELETE", `admin/players/${id}`);
export const impose = (id: PlayerId, kind: SanctionKind, terms: Impose) =>
  send("PUT", `admin/players/${id}/sanctions/${kind}`, terms);
export const lift = (id: PlayerId, kind: SanctionKind) =>
  send("DELETE", `admin/players/${id}/sanctions/${kind}`);
export const issueResetLink = (id: PlayerId) =>
  send<IssuedLink>("POST", `admin/players/${id}/reset-link`);

export const listMatches = (query: Query) => get<Page<MatchRecord>>("admin/matches", query);
export const openMatch = (id: MatchId) => send<MatchCode>("POST", `admin/matches/${id}/open`);
export const abortMatch = (id: MatchId, text: string) =>
  send("POST", `admin/matches/${id}/abort`, { text });

export const listChat = (query: Query) => get<Page<ChatLine>>("admin/chat", query);
export const fetchChatContext = (id: number) => get<ChatContext>(`admin/chat/${id}`);

export const listUploads = (query: Query) => get<Page<UploadRecord>>("admin/uploads", query);
export const deleteUpload = (hash: Digest) => send("DELETE", `admin/uploads/${hash}`);
export const withdrawUpload = (hash: Digest) => send("DELETE", `admin/uploads/${hash}/offer`);
export const hideSceneries = (game: string, names: string[], instead: string | null) =>
  send("PUT", `admin/hidden-sceneries/${game}`, { names, instead });

export const listReports = (query: Query) => get<Page<Report>>("admin/reports", query);
export const closeReport = (id: number, text: string) =>
  send("POST", `admin/reports/${id}/close`, { text });

export const listInvitationLinks = () => get<InvitationLink[]>("admin/invitations");
export const issueInvitationLink = (terms: NewInvitationLink) =>
  send<IssuedLink>("POST", "admin/invitations", terms);
export const withdrawInvitationLink = (id: number) => send("DELETE", `admin/invitations/${id}`);

export const postNotice = (notice: Announce) => send("PUT", "admin/notice", notice);
export const clearNotice = () => send("DELETE", "admin/notice");

export const listActions = (query: Query) => get<Page<AdminAction>>("admin/log", query);

/** Years of a busy server take long to count. */
export async function fetchCharts(topic: Topic, query: Query): Promise<Charts> {
  return (await request(`admin/insights/${topic}`, query, slow("no-store"))).json();
}
