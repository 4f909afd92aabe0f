// The page `/account`: the player's name, log-in and bot tokens.
import { BotTokens } from "../account/bot-tokens";
import { ChangePassword, LogIn, Register, Rename } from "../account/forms";
import { InsecureNotice } from "../account/insecure-notice";
import { account, connection, safe, server } from "../state/client";
import { Action } from "../widgets/action";
import { PlayerName } from "../widgets/player-name";
import { useTitle } from "../widgets/title";

export function AccountPage() {
  useTitle("Account");
  const player = account.player.value;
  if (!player && !connection.link.value)
    return <p class="empty pending">Waiting for the server…</p>;
  const member = player?.kind === "member";
  return (
    <main class="page narrow">
      {player && (
        <section class="card">
          <h1>
            <PlayerName player={player} />
          </h1>
          <p class="quiet">
            {member
              ? `You are ${account.admin.value ? "an admin" : "a member"} of this server.`
              : "You are a guest: your matches and your rating are tied to this browser."}
          </p>
          {!member && <Rename key={player.name} name={player.name} />}
          <div class="buttons">
            <a class="button" href={`/p/${player.id}`}>
              Your profile and history
            </a>
            {account.admin.value && (
              <a class="button" href="/admin">
                Nodes and matches
              </a>
            )}
            {member && <Action run={() => account.logOut()}>Log out</Action>}
          </div>
        </section>
      )}
      {!safe.value ? (
        <InsecureNotice guest={player?.kind === "guest"} />
      ) : member ? (
        <>
          <BotTokens key={player.id} />
          <ChangePassword />
        </>
      ) : (
        <div class="pair">
          <Register open={server.value?.registration ?? false} guest={player !== null} />
          <LogIn guest={player !== null} />
        </div>
      )}
    </main>
  );
}
