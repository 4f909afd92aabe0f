// Writes what a bot's author runs to enter a tournament or a ladder.
import type { Options } from "../generated/protocol";
import type { TournamentKey } from "../net/tournaments";

type Target = TournamentKey | "ladder";

export function botCommand(game: string, origin: string, target: Target): string {
  const start = `bastide bot ${game} --model MODEL --server ${origin}`;
  if (target === "ladder") return `${start} --ladder`;
  return `${start} --tournament ${target.id}${target.code === null ? "" : ` --code ${target.code}`}`;
}

/** Whether an `exec:` program declines games with these options unless it has `--expansions`. */
export function needsExpansionsFlag({ expansions, hand, next_tile }: Options): boolean {
  return expansions !== undefined || hand === 3 || next_tile === true;
}

export function pythonCall(target: Target): string {
  const { id, code } = target === "ladder" ? { id: target, code: null } : target;
  const secret = code === null ? "" : `, code="${code}"`;
  return `bastide.carcassonne.enter_tournament(policy, "${id}", account${secret})`;
}
