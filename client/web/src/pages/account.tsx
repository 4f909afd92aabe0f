// The page `/account`: the player's name, log-in, bot tokens and data.
import { BotTokens } from "../account/bot-tokens";
import { ChangePassword, LogIn, Register, Rename } from "../account/forms";
import { InsecureNotice } from "../account/insecure-notice";
import { OwnData } from "../account/own-data";
import { ProviderCard } from "../account/provider";
import type { Sanction } from "../generated/protocol";
import { fetchAccount } from "../net/accounts";
import { account, connection, safe, server } from "../state/client";
import { Action } from "../widgets/action";
import { formatUntil } from "../widgets/format";
import { useLoading } from "../widgets/loading";
import { PlayerName } from "../widgets/player-name";
import { useTitle } from "../widgets/title";

export function AccountPage() {
  useTitle("Account");
  const player = account.player.value;
  const load = async () => player && { owner: player, ...(await fetchAccount()) };
  const { value, problem } = useLoading(load, [player?.id, player?.kind, connection.link.value]);
  const info = value?.owner.id === player?.id && value?.owner.kind === player?.kind ? value : null;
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
          {info?.mute && <Muted {...info.mute} />}
          {!member && <Rename key={player.name} name={player.name} />}
          <div class="buttons">
            <a class="button" href={`/p/${player.id}`}>
              Your profile and history
            </a>
            {account.admin.value && (
              <a class="button" href="/admin">
                Admin console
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
          {info?.has_password && <ChangePassword />}
          {info && <ProviderCard attached={info.has_provider} />}
        </>
      ) : (
        <div class="pair">
          <Register open={server.value?.registration ?? false} guest={player !== null} />
          <LogIn guest={player !== null} />
        </div>
      )}
      {info && <OwnData hasPassword={info.has_password} />}
      {!info && problem && <p class="problem empty">{problem}</p>}
    </main>
  );
}

function Muted({ reason, until_ms }: Sanction) {
  return (
    <p class="notice">
      An admin has muted you {formatUntil(until_ms)}, so you cannot chat or write letters.
      {reason && (
        <>
          {" "}
          The reason: <bdi class="user-text">{reason}</bdi>
        </>
      )}
    </p>
  );
}
