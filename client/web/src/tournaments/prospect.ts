// Says what happens next for the viewer of a tournament.
import type { EntrantState, TournamentGame, TournamentInfo } from "../generated/protocol";
import { count } from "../widgets/format";
import { isBye, seatOf } from "./results";
import { isEnding, isInLastRound, isOver, takesEntries } from "./status";

const SIDELINED: Record<Exclude<EntrantState, "active">, string> = {
  paused: "You are taking a break, and are not paired until you come back.",
  absent: "You missed a game and forfeited it. You are not paired until you come back.",
  withdrawn: "You have withdrawn. Your results stay in the table.",
  removed: "The organiser has removed you.",
};

/** The viewer's game that is paired and has no result. One that has its match comes first. */
export function ownOpenGame({ own }: TournamentInfo, open: TournamentGame[]) {
  const games = open.filter((game) => own && seatOf(game, own.entrant)?.outcome === null);
  return games.find(({ match_id }) => match_id !== null) ?? games[0];
}

export function prospect(
  info: TournamentInfo,
  open: TournamentGame[],
  ended: TournamentGame[],
): string {
  const { own, rules } = info;
  if (!own) return invitation(info);
  if (isOver(info)) return "It is over. Thank you for playing.";
  const game = ownOpenGame(info, open);
  if (game?.match_id && own.state === "removed")
    return `${SIDELINED.removed} Your game in play still counts.`;
  if (game?.match_id) return "Your game is ready.";
  if (own.state !== "active") return SIDELINED[own.state];
  if (game) return "You are paired, and your game is about to begin.";
  if (info.status === "coming") return "You are in. Wait here for the start.";
  if (info.status === "paused") return "Nobody is paired until the organiser goes on.";
  if (rules.system === "arena") return "Waiting for an opponent who is free.";
  const last = ended.findLast((it) => seatOf(it, own.entrant));
  const hasBye = last && isBye(last) && last.round === info.rounds_begun - 1;
  const bye = hasBye ? "You have a bye in this round, which is worth 1 point. " : "";
  const others = open.length > 0 ? `: ${count(open.length, "game")} still in play` : "";
  if (isInLastRound(info)) return `${bye}Waiting for the last round to end${others}.`;
  return `${bye}Waiting for ${rules.system === "swiss" ? "the next round" : "your next game"}${others}.`;
}

function invitation(info: TournamentInfo): string {
  if (takesEntries(info, "people")) {
    return info.status === "coming"
      ? "Enter now, and the server calls you to each of your games."
      : "It has begun, but you can still enter.";
  }
  return isEnding(info)
    ? "The last games have been paired, so nobody can enter any more."
    : "People cannot enter it.";
}
