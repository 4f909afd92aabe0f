// Links between the console's pages.
import type { MatchId, Player, PlayerId } from "../generated/protocol";
import { consolePath } from "../state/route";
import { PlayerName } from "../widgets/player-name";

export const recordPath = (id: PlayerId) => `${consolePath("players")}/${id}`;
export const contextPath = (line: number) => `${consolePath("chat")}/${line}`;
export const matchRecordPath = (id: MatchId) => consolePath("matches", { search: id });

/** A name that leads to the player's page in the console. */
export function RecordLink({ player }: { player: Player }) {
  return (
    <a class="player-link" href={recordPath(player.id)}>
      <PlayerName player={player} />
    </a>
  );
}
