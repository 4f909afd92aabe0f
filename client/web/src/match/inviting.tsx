// Invites people to a match: by its link, from among friends, or by name.

import { useState } from "preact/hooks";
import type { MatchInfo, Player } from "../generated/protocol";
import { InvitationList } from "../lobby/invitations";
import { useBots } from "../lobby/listings";
import { invite } from "../lobby/seating";
import { overview } from "../state/client";
import { matchPath } from "../state/route";
import { Action } from "../widgets/action";
import { Copyable } from "../widgets/copyable";
import { Dialog } from "../widgets/dialog";
import { isBot, PlayerLink } from "../widgets/player-name";
import { PlayerSearch } from "../widgets/player-search";

/** The player's own invitations to a match, but for those that were taken up. */
export function SentInvitations({ info }: { info: MatchInfo }) {
  const sent = overview.invitations.value.filter(
    ({ invitation, from, state }) =>
      invitation.match_id === info.id && overview.isMe(from) && state !== "accepted",
  );
  return (
    <div role="status">
      <InvitationList invitations={sent} />
    </div>
  );
}

export function Inviting({ info }: { info: MatchInfo }) {
  const bots = useBots(info.game);
  const button = (player: Player) => {
    const isInvited = overview.invitations.value.some(
      (it) =>
        it.invitation.match_id === info.id && it.to.id === player.id && it.state === "offered",
    );
    const why = [
      info.seats.some((it) => it.player.id === player.id) && "has a seat",
      isInvited && "invited",
      isBot(player) && bots.every((it) => it.player.id !== player.id) && "does not play this now",
    ].find(Boolean);
    if (why) return <span class="quiet">{why}</span>;
    return <Action run={() => invite(info.id, player, null)}>Invite</Action>;
  };
  return (
    <>
      <Copyable label="Invitation link" text={location.origin + matchPath(info.id, info.code)} />
      <ul class="rows">
        {overview.contacts("friend").map((player) => (
          <li key={player.id}>
            <PlayerLink player={player} />
            {button(player)}
          </li>
        ))}
      </ul>
      <PlayerSearch end={button} />
    </>
  );
}

/** For a match that is joined while it runs. */
export function InviteButton({ info }: { info: MatchInfo }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button type="button" class="small" onClick={() => setOpen(true)}>
        Invite a friend
      </button>
      {open && (
        <Dialog title="Invite a friend" close={() => setOpen(false)}>
          <div class="stack">
            <Inviting info={info} />
            <SentInvitations info={info} />
          </div>
        </Dialog>
      )}
    </>
  );
}
