// Hooks that poll the server for online bots and current matches.
import type { MatchInfo, OnlineBot } from "../generated/protocol";
import { account, connection } from "../state/client";
import { type Loading, useLoading } from "../widgets/loading";

const POLL_MS = 3000;

/** The bots that take challenges at `game`: the house's first, and then the strongest. */
export function useBots(game: string): OnlineBot[] {
  const load = () => connection.get("bots", "list_bots");
  const bots = useLoading(load, [connection.link.value], POLL_MS).value ?? [];
  // The house's keep the order in which they were made, whatever their ratings do.
  const place = ({ player }: OnlineBot) =>
    player.kind === "house_bot" ? player.id : Number.MAX_SAFE_INTEGER;
  return bots
    .filter((bot) => bot.game === game)
    .sort((a, b) => place(a) - place(b) || b.rating.points - a.rating.points);
}

/** The matches that are waiting or running. */
export function useMatches(): Loading<MatchInfo[]> {
  const inputs = [connection.link.value, account.player.value?.id];
  return useLoading(() => connection.get("matches", "list_matches"), inputs, POLL_MS);
}
