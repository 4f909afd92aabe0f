// Shows the newest invitation on every page, since somebody is waiting on it.
import { gameTitle } from "../catalogue/games";
import { inbox } from "../state/client";
import { invitationIn } from "../state/inbox";
import { Action } from "../widgets/action";
import { PlayerLink } from "../widgets/player-name";
import { acceptInvitation } from "./seating";

export function InvitationBanner() {
  const letter = inbox.letters.value.find(invitationIn);
  const invitation = letter && invitationIn(letter);
  if (!letter || !invitation) return null;
  return (
    <div class="banner" role="status">
      <span>
        <PlayerLink player={letter.from} /> invites you to {gameTitle(invitation.game)}.
      </span>
      <Action class="small primary" run={() => acceptInvitation(letter)}>
        Accept
      </Action>
      <Action class="small" run={() => inbox.dismiss(letter)}>
        Decline
      </Action>
    </div>
  );
}
