// The console's log of what admins have done.
import type { AdminAction, AdminActionKind } from "../generated/protocol";
import { listActions } from "../net/admin";
import { type ConsoleRoute, tournamentPath } from "../state/route";
import { formatMoment, spelled } from "../widgets/format";
import { Filters, queryOf } from "./filters";
import { matchRecordPath, RecordLink } from "./links";
import { Listing } from "./listing";

/** The player or the subject follows each. */
const PHRASES: Record<AdminActionKind, string> = {
  mute: "muted",
  unmute: "unmuted",
  ban: "banned",
  unban: "lifted the ban on",
  erase: "erased",
  grant: "made an admin of",
  revoke: "took the admin's rights from",
  add_member: "added the member",
  reset_password: "reset the password of",
  reset_link: "made a reset link for",
  invite: "made the invitation link",
  withdraw_invitation: "withdrew the invitation link",
  open_match: "opened the private match",
  abort_match: "aborted the match",
  offer_scenery: "offered the upload",
  withdraw_scenery: "withdrew the upload",
  delete_scenery: "deleted the upload",
  hide_sceneries: "chose the hidden maps or tracks of",
  close_report: "closed the report",
  post_notice: "posted a notice",
  clear_notice: "took the notice down",
  add_analyst: "added the analyst",
  order_tournament: "gave an order to the tournament",
};
/** Enough of a hash to find its upload by. */
const HASH = /^([0-9a-f]{8})[0-9a-f]{56}$/;

export function Log({ route }: { route: ConsoleRoute }) {
  return (
    <section class="card">
      <h1>Log</h1>
      <Filters route={route} label="Search the admins' actions" />
      <Listing list={listActions} query={queryOf(route, "player")} none="No actions.">
        {(entry) => <Entry key={entry.id} {...entry} />}
      </Listing>
    </section>
  );
}

function Entry({ admin, action, player, subject, detail, at_ms }: AdminAction) {
  return (
    <li class="wrapping">
      <div>
        <p>
          {admin ? <RecordLink player={admin} /> : "The host's command line"}{" "}
          {PHRASES[action] ?? spelled(action)}{" "}
          {subject !== null && <Subject action={action} subject={subject} />}
          {subject !== null && player && " · "}
          {player && <RecordLink player={player} />}
        </p>
        {detail && <bdi class="user-text quiet">{detail}</bdi>}
      </div>
      <small class="quiet">{formatMoment(at_ms)}</small>
    </li>
  );
}

function Subject({ action, subject }: { action: AdminActionKind; subject: string }) {
  if (action === "open_match" || action === "abort_match") {
    return (
      <a class="subject" href={matchRecordPath(subject)}>
        {subject}
      </a>
    );
  }
  if (action === "order_tournament") {
    return (
      <a class="subject" href={tournamentPath(subject, null)}>
        {subject}
      </a>
    );
  }
  return <bdi class="user-text">{subject.replace(HASH, "$1").replace(/^\d+$/, "#$&")}</bdi>;
}
