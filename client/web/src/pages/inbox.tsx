// The page `/inbox`: letters and invitations.
import { useState } from "preact/hooks";

import type { Letter } from "../generated/protocol";
import { InvitationList } from "../lobby/invitations";
import { connection, inbox, overview } from "../state/client";
import { fillsSeat } from "../state/overview";
import { Action } from "../widgets/action";
import { MessageForm } from "../widgets/form";
import { formatAge } from "../widgets/format";
import { isBot, PlayerLink } from "../widgets/player-name";
import { ReportButton } from "../widgets/report";
import { useTitle } from "../widgets/title";
import { announce } from "../widgets/toasts";

export function InboxPage() {
  useTitle("Inbox");
  const letters = inbox.letters.value.filter(({ from }) => !overview.blocked.value.has(from.id));
  // A bot answers at once, and a game against one would leave a line here.
  const invitations = overview.invitations.value
    .filter((it) => !fillsSeat(it) && !(isBot(it.to) && it.state === "accepted"))
    .toSorted((a, b) => Number(b.state === "offered") - Number(a.state === "offered"));
  return (
    <main class="page narrow">
      <section class="card">
        <h1>Inbox</h1>
        {letters.length === 0 && (
          <p class="empty">No letters. To write one, open a player's profile.</p>
        )}
        <ul class="rows">
          {letters.map((letter) => (
            <LetterRow key={letter.id} letter={letter} />
          ))}
        </ul>
      </section>
      {invitations.length > 0 && (
        <section class="card" aria-label="Invitations">
          <h2>Invitations</h2>
          <InvitationList invitations={invitations} />
        </section>
      )}
    </main>
  );
}

function LetterRow({ letter }: { letter: Letter }) {
  const [replying, setReplying] = useState(false);

  const reply = async (text: string) => {
    await connection.ask({ tell: { player: letter.from.id, text } });
    setReplying(false);
    announce("The letter is sent.");
  };
  return (
    <li class="letter">
      <p>
        <PlayerLink player={letter.from} /> <small class="quiet">{formatAge(letter.at_ms)}</small>
      </p>
      {"text" in letter.content && (
        <p class="user-text" dir="auto">
          {letter.content.text}
        </p>
      )}

      {replying && <MessageForm label="Your reply" send={reply} />}
      <div class="buttons">
        {!replying && (
          <Action class="small" run={() => setReplying(true)}>
            Reply
          </Action>
        )}
        <Action class="small" run={() => inbox.dismiss(letter)}>
          Dismiss
        </Action>
        {"text" in letter.content && (
          <ReportButton
            class="small"
            player={letter.from}
            quote={letter.content.text}
            about={{ letter: letter.id }}
          />
        )}
      </div>
    </li>
  );
}
