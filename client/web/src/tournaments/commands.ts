// Writes what a bot's author runs to enter a tournament or a ladder.
import type { TournamentKey } from "../net/tournaments";

type Target = TournamentKey | "ladder";

export function botCommand(game: string, origin: string, target: Target): string {
  const start = `bastide bot ${game} --model MODEL --server ${origin}`;
  if (target === "ladder") return `${start} --ladder`;
  return `${start} --tournament ${target.id}${target.code === null ? "" : ` --code ${target.code}`}`;
}

export function pythonCall(target: Target): string {
  const { id, code } = target === "ladder" ? { id: target, code: null } : target;
  const secret = code === null ? "" : `, code="${code}"`;
  return `bastide.carcassonne.enter_tournament(policy, "${id}", account${secret})`;
}
