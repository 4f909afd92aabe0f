// The banner shown while waiting for a quick match.
import { gameTitle } from "../catalogue/games";
import { queue } from "../state/client";
import type { Wait } from "../state/queue";
import { Action } from "../widgets/action";
import { formatClock, formatRating } from "../widgets/format";
import { useNow } from "../widgets/ticker";
import { createMatch } from "./seating";

export function QueueBanner({ game, sinceMs, offer }: Wait) {
  const waitedMs = useNow() - sinceMs;
  return (
    <div class="banner">
      <span>
        Looking for an opponent at {gameTitle(game)}…{" "}
        <span role="timer">{formatClock(waitedMs)}</span>
      </span>
      {offer && (
        <Action class="small primary" run={() => createMatch({ game }, [offer.player])}>
          Play <bdi>{offer.player.name}</bdi> ({formatRating(offer.rating)}) instead
        </Action>
      )}
      <Action class="small" run={() => queue.leave()}>
        Stop looking
      </Action>
    </div>
  );
}
