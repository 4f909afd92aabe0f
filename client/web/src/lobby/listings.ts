// Hooks that poll the server for online bots and friends, and current matches.
import type { MatchInfo, OnlineBot, OnlineFriend } from "../generated/protocol";
import { account, connection, overview } from "../state/client";
import { type Loading, useLoading } from "../widgets/loading";

const POLL_MS = 3000;

/** Each bot that takes challenges, once for each of its games, as soon as that is known. */
export function useAllBots(): OnlineBot[] | undefined {
  const load = () => connection.get("bots", "list_bots");
  return useLoading(load, [connection.link.value], POLL_MS).value;
}

export function useOnlineFriends(): OnlineFriend[] {
  const friends = overview.contacts("friend").length;
  const load = async () => (friends > 0 ? connection.get("friends", "list_friends") : []);
  return useLoading(load, [connection.link.value, friends], POLL_MS).value ?? [];
}

/** The bots that take challenges at `game`: the house's first, and then the strongest. */
export function useBots(game: string): OnlineBot[] {
  const bots = useAllBots() ?? [];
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
