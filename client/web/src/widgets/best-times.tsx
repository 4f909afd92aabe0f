// A table of best times. Each links to its replay, if anyone may see that.
import type { Board } from "../generated/protocol";
import { account } from "../state/client";
import { matchPath } from "../state/route";
import { formatDate, formatTime } from "./format";
import { PlayerLink } from "./player-name";

export function BestTimes({ times }: Pick<Board, "times">) {
  return (
    <table class="leaders best-times">
      <tbody>
        {times.map(({ player, time_ms, match_id, at_ms }, index) => (
          <tr key={player.id} aria-current={player.id === account.player.value?.id}>
            <td class="quiet">{index + 1}</td>
            <td>
              <PlayerLink player={player} />
            </td>
            <td class="quiet date">{formatDate(at_ms)}</td>
            <td>
              {match_id === null ? (
                <strong>{formatTime(time_ms)}</strong>
              ) : (
                <a class="replay-link" href={matchPath(match_id, null)} title="Watch the replay">
                  <strong>{formatTime(time_ms)}</strong>
                </a>
              )}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
