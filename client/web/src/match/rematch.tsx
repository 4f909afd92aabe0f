// Offers a rematch of a match that is over, or answers another player's offer.

import { useEffect, useRef } from "preact/hooks";
import type { MatchInfo } from "../generated/protocol";
import { useAllBots } from "../lobby/listings";
import { decline, rematch } from "../lobby/seating";
import { overview } from "../state/client";
import { matchPath } from "../state/route";
import { Action } from "../widgets/action";
import { isBot, PlayerName } from "../widgets/player-name";

export function Rematch({ info }: { info: MatchInfo }) {
  const online = useAllBots()?.filter(({ game }) => game === info.game);
  const about = overview.invitations.value.filter((it) => it.invitation.rematch_of === info.id);
  const offer = about.find((it) => overview.offers.value.includes(it));
  const sequel = about.find(({ state }) => state === "offered" || state === "accepted")?.invitation;
  const gone = info.seats.find(
    ({ player }) => isBot(player) && online?.every((it) => it.player.id !== player.id),
  );
  // On a phone the result lies below the game.
  const offered = useRef<HTMLParagraphElement>(null);
  useEffect(
    () => offered.current?.parentElement?.scrollIntoView({ block: "nearest" }),
    [offer?.id],
  );

  if (offer) {
    return (
      <>
        <p ref={offered} role="status">
          <PlayerName inline player={offer.from} /> wants to play again.
        </p>
        <Action class="primary" run={() => rematch(info.id)}>
          Accept the rematch
        </Action>
        <Action run={() => decline(offer)}>Decline</Action>
      </>
    );
  }
  if (sequel) {
    return (
      <a class="button primary" href={matchPath(sequel.match_id, sequel.code)}>
        Go to the rematch
      </a>
    );
  }
  return gone ? (
    <small class="quiet">
      No rematch: <PlayerName inline player={gone.player} /> takes no challenges now.
    </small>
  ) : (
    <Action class="primary" run={() => rematch(info.id)}>
      Rematch
    </Action>
  );
}
