// Shows invitations with where each stands, and the buttons that answer or cancel one.

import { gameTitle } from "../catalogue/games";
import type { InvitationState, InvitationStatus } from "../generated/protocol";
import { connection, news, overview } from "../state/client";
import { isAt, matchPath } from "../state/route";
import { Action } from "../widgets/action";
import { formatAge, formatClock } from "../widgets/format";
import { PlayerLink } from "../widgets/player-name";
import { describeTerms } from "./match-list";
import { acceptInvitation, decline } from "./seating";

const STATES: Record<InvitationState, string> = {
  offered: "Offered",
  accepted: "Accepted",
  declined: "Declined",
  cancelled: "Cancelled",
  expired: "Expired",
};
const VERBS = {
  invitation: "invites you to",
  challenge: "challenges you to",
  rematch: "offers a rematch of",
};

function terms({ invitation: { game, turn_ms }, options }: InvitationStatus): string {
  return describeTerms({ game, turn_ms, options }).join(" · ");
}

export function Answers({ it }: { it: InvitationStatus }) {
  return (
    <>
      <Action class="small primary" run={() => acceptInvitation(it)}>
        Accept
      </Action>
      <Action class="small" run={() => decline(it)}>
        Decline
      </Action>
    </>
  );
}

export function InvitationList({ invitations }: { invitations: InvitationStatus[] }) {
  return (
    <ul class="rows">
      {invitations.map((it) => (
        <InvitationRow key={it.id} it={it} />
      ))}
    </ul>
  );
}

function InvitationRow({ it }: { it: InvitationStatus }) {
  const { id, kind, state, from, to, invitation, expires_at_ms } = it;
  const [isOwn, isOpen] = [overview.isMe(from), state === "offered"];
  const lasts = isOpen && expires_at_ms && formatClock(expires_at_ms - overview.nowMs());
  return (
    <li class="invitation">
      <span class="grow">
        {isOwn ? `Your ${kind} to ` : `${kind === "invitation" ? "An" : "A"} ${kind} from `}
        <PlayerLink player={isOwn ? to : from} />
        <small class="quiet">
          {terms(it)} · {lasts ? `expires in ${lasts}` : formatAge(it.sent_at_ms)}
        </small>
      </span>
      {isOpen && !isOwn ? <Answers it={it} /> : <strong>{STATES[state]}</strong>}
      {isOpen && isOwn && (
        <Action class="small" run={() => connection.ask({ cancel: { invitation: id } })}>
          Cancel the {kind}
        </Action>
      )}
      {state === "accepted" && !isAt(invitation.match_id) && (
        <a class="button small" href={matchPath(invitation.match_id, invitation.code)}>
          Open
        </a>
      )}
    </li>
  );
}

/** The newest invitation that waits for an answer, unless the page shows it already. */
export function InvitationBanner() {
  const [it, ...more] = overview.offers.value.filter(
    ({ invitation }) => !isAt(invitation.match_id) && !isAt(invitation.rematch_of),
  );
  if (!it) return null;
  return (
    <div class="banner" role="status">
      <span>
        <PlayerLink player={it.from} /> {VERBS[it.kind]} {terms(it)}.
      </span>
      <Answers it={it} />
      {more.length > 0 && (
        <a class="button small" href="/inbox">
          {more.length} more
        </a>
      )}
    </div>
  );
}

/** The newest invitation that has come to nothing, until the player dismisses it. */
export function AnswerBanner() {
  const it = news.answers.value[0];
  if (!it) return null;
  const isOwn = overview.isMe(it.from);
  const other = <PlayerLink player={isOwn ? it.to : it.from} />;
  const what = `${it.kind} (${gameTitle(it.invitation.game)})`;
  return (
    <div class="banner" role="status">
      {it.state === "expired" ? (
        <span>
          {isOwn ? `Your ${what} to` : `The ${what} from`} {other} has expired.
        </span>
      ) : (
        <span>
          {other} has {it.state} {isOwn ? "your" : "their"} {what}.
        </span>
      )}
      <Action class="small" run={() => news.dismissAnswer(it.id)}>
        OK
      </Action>
    </div>
  );
}
