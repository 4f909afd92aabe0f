// The open city of a town, which all share who enter it from the lobby, and the house's bots in it.
import type { Plan } from "../../catalogue/game";
import type { MatchInfo } from "../../generated/protocol";
import type { Options } from "../../generated/urban";
import { enterMatch, invite } from "../../lobby/seating";
import { connection } from "../../state/client";

/** The last of the house's bots are those that are made for open cities. */
const BOTS = 7;

export function enterCity(plan: Plan): Promise<MatchInfo> {
  return enterMatch({ ...plan, seats: 1, options: { ...plan.options, scenario: "roam" } });
}

/** A city that `bastide match` opens always names its time limit. */
export function isShared(info: MatchInfo): boolean {
  const { scenario, time_limit_s, rules } = info.options as Options;
  return (
    info.open &&
    info.code === null &&
    scenario === "roam" &&
    time_limit_s === null &&
    rules === null
  );
}

/**
 * Invites those that are not there: none is in a new city, and they leave one that nobody follows.
 * Each takes one seat, however many players ask.
 */
export async function inviteBots({ id, game, seats }: MatchInfo): Promise<void> {
  const online = await connection.get("bots", "list_bots");
  const missing = online
    .filter((it) => it.game === game && it.player.kind === "house_bot")
    .slice(-BOTS)
    .filter(({ player }) => seats.every((it) => it.player.id !== player.id));
  for (const { player } of missing) await invite(id, player, null);
}
