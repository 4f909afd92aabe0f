// Makes, lists and withdraws invitation links.
import { useState } from "preact/hooks";
import type { InvitationLink, IssuedLink } from "../generated/protocol";
import { issueInvitationLink, listInvitationLinks, withdrawInvitationLink } from "../net/admin";
import { Action } from "../widgets/action";
import { Form } from "../widgets/form";
import { count, formatUntil } from "../widgets/format";
import { Loaded, useLoading } from "../widgets/loading";
import { CountField, NoteField } from "./fields";
import { NewLink } from "./issued-link";

const MOST_USES = 10_000;
const MOST_DAYS = 365;

export function Invitations() {
  const links = useLoading(listInvitationLinks, []);
  const [fresh, setFresh] = useState<IssuedLink | null>(null);
  const make = async (field: (name: string) => string) => {
    const [uses, days] = [Number(field("uses")), Number(field("days"))];
    setFresh(await issueInvitationLink({ note: field("text"), uses, days }));
    links.reload();
  };
  const withdraw = async ({ id, expires_at_ms }: InvitationLink) => {
    await withdrawInvitationLink(id);
    if (fresh?.expires_at_ms === expires_at_ms) setFresh(null);
    links.reload();
  };
  return (
    <div class="pair">
      <section class="card">
        <h1>Invitations</h1>
        <p class="quiet">Whoever has a link can become a member, even if registration is closed.</p>
        <Form verb="Make an invitation link" submit={make}>
          <NoteField label="For whom, as a reminder" />
          <CountField label="How many people it lets in" name="uses" usual={1} most={MOST_USES} />
          <CountField label="How many days it works" name="days" usual={7} most={MOST_DAYS} />
        </Form>
        {fresh && <NewLink label="The invitation link" link={fresh} />}
      </section>
      <section class="card" aria-label="Links that still work">
        <h2>Links that still work</h2>
        {links.value?.length === 0 && <p class="empty">None.</p>}
        <Loaded from={links}>
          {(all) => (
            <ul class="rows">
              {all.map((link) => (
                <LinkRow key={link.id} link={link} withdraw={() => withdraw(link)} />
              ))}
            </ul>
          )}
        </Loaded>
      </section>
    </div>
  );
}

function LinkRow({ link, withdraw }: { link: InvitationLink; withdraw(): unknown }) {
  return (
    <li class="wrapping">
      <div>
        <p>
          <bdi class="user-text">{link.note || "No note"}</bdi>
        </p>
        <small class="quiet">
          #{link.id} · {count(link.uses_left, "use")} left, {formatUntil(link.expires_at_ms)}
        </small>
      </div>
      <Action class="small" question="Withdraw this link?" run={withdraw}>
        Withdraw
      </Action>
    </li>
  );
}
