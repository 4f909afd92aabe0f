// The page `/games`: the player's matches by time left, open invitations, and alerts.

import { AlertSettings } from "../alerts/settings";
import { InvitationList } from "../lobby/invitations";
import { OwnMatches } from "../lobby/own-matches";
import { account, overview } from "../state/client";
import { useTitle } from "../widgets/title";

export function GamesPage() {
  useTitle("Your games");
  const open = overview.invitations.value.filter(({ state }) => state === "offered");
  const player = account.player.value;
  return (
    <main class="page narrow">
      <section class="card" aria-label="Your games">
        <h1>Your games</h1>
        {overview.matches.value.length === 0 && <p class="empty">You are in no match just now.</p>}
        <OwnMatches />
        {player && (
          <div class="buttons">
            <a class="button" href={`/p/${player.id}`}>
              Finished matches
            </a>
          </div>
        )}
      </section>
      {open.length > 0 && (
        <section class="card" aria-label="Invitations">
          <h2>Invitations</h2>
          <InvitationList invitations={open} />
        </section>
      )}
      <AlertSettings />
    </main>
  );
}
