// Writes what a bot's author runs to enter a tournament or a ladder.
import type { Options } from "../generated/protocol";
import type { TournamentKey } from "../net/tournaments";

type Target = TournamentKey | "ladder";

export function botCommand(game: string, origin: string, target: Target): string {
  const start = `bastide bot ${game} --model MODEL --server ${origin}`;
  if (target === "ladder") return `${start} --ladder`;
  return `${start} --tournament ${target.id}${target.code === null ? "" : ` --code ${target.code}`}`;
}

/** Whether a bot must know more of Carcassonne than its base game. */
export function isExtended({ expansions, hand, next_tile }: Options): boolean {
  return expansions !== undefined || hand === 3 || next_tile === true;
}

export function pythonCall(target: Target, options: Options): string {
  const { id, code } = target === "ladder" ? { id: target, code: null } : target;
  const secret = code === null ? "" : `, code="${code}"`;
  const from = isExtended(options) ? "bastide.carcassonne.extended" : "bastide.carcassonne";
  return `${from}.enter_tournament(policy, "${id}", account${secret})`;
}
