// The page `/inbox`: letters and invitations.
import { useState } from "preact/hooks";
import { gameTitle } from "../catalogue/games";
import type { Letter } from "../generated/protocol";
import { acceptInvitation } from "../lobby/seating";
import { connection, inbox } from "../state/client";
import { invitationIn } from "../state/inbox";
import { Action } from "../widgets/action";
import { MessageForm } from "../widgets/form";
import { formatAge } from "../widgets/format";
import { PlayerLink } from "../widgets/player-name";
import { useTitle } from "../widgets/title";
import { announce } from "../widgets/toasts";

export function InboxPage() {
  useTitle("Inbox");
  const letters = inbox.letters.value;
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
    </main>
  );
}

function LetterRow({ letter }: { letter: Letter }) {
  const [replying, setReplying] = useState(false);
  const invitation = invitationIn(letter);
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
      {invitation && (
        <p>
          Invites you to a {invitation.rematch_of ? "rematch" : "match"} of{" "}
          {gameTitle(invitation.game)}.
        </p>
      )}
      {replying && <MessageForm label="Your reply" send={reply} />}
      <div class="buttons">
        {invitation && (
          <Action class="small primary" run={() => acceptInvitation(letter)}>
            Accept
          </Action>
        )}
        {!replying && (
          <Action class="small" run={() => setReplying(true)}>
            Reply
          </Action>
        )}
        <Action class="small" run={() => inbox.dismiss(letter)}>
          {invitation ? "Decline" : "Dismiss"}
        </Action>
      </div>
    </li>
  );
}
