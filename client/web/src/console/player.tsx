// The console's page of one player: their sanctions, and what an admin can do about them.
import { useState } from "preact/hooks";
import type { IssuedLink, PlayerId, PlayerRecord, Sanction } from "../generated/protocol";
import { erasePlayer, fetchRecord, issueResetLink } from "../net/admin";
import { overview } from "../state/client";
import { consolePath, navigate } from "../state/route";
import { Action } from "../widgets/action";
import { formatDate, formatUntil } from "../widgets/format";
import { Loaded, useLoading } from "../widgets/loading";
import { KIND_NAMES, PlayerName, plainName } from "../widgets/player-name";
import { announce } from "../widgets/toasts";
import { NewLink } from "./issued-link";
import { RecordLink } from "./links";
import { SanctionButton } from "./sanctions";

export function PlayerDetail({ id }: { id: PlayerId }) {
  const record = useLoading(() => fetchRecord(id), []);
  return (
    <Loaded from={record}>
      {(loaded) => (
        <>
          <section class="card">
            <Summary {...loaded} />
            <Measures record={loaded} changed={record.reload} />
          </section>
          <Activity player={id} />
        </>
      )}
    </Loaded>
  );
}

function Summary({ player, owner, created_at_ms, admin, mute, ban, invitation }: PlayerRecord) {
  return (
    <>
      <h1>
        <PlayerName player={player} />
      </h1>
      <p class="quiet">
        #{player.id} · {KIND_NAMES[player.kind]} since {formatDate(created_at_ms)}
        {admin && " · admin"}
        {owner && (
          <>
            , run by <RecordLink player={owner} />
          </>
        )}
      </p>
      {invitation && (
        <p class="quiet">
          Came by the invitation link #{invitation[0]}
          {invitation[1] && ": "}
          <bdi class="user-text">{invitation[1]}</bdi>
        </p>
      )}
      {mute && <InForce word="Muted" {...mute} />}
      {ban && <InForce word="Banned" {...ban} />}
    </>
  );
}

function InForce({ word, reason, until_ms }: Sanction & { word: string }) {
  return (
    <p class="notice">
      {word} {formatUntil(until_ms)}
      {reason && ": "}
      <bdi class="user-text">{reason}</bdi>
    </p>
  );
}

function Measures({ record, changed }: { record: PlayerRecord; changed(): void }) {
  const { player, mute, ban } = record;
  const [link, setLink] = useState<IssuedLink | null>(null);
  const erase = async () => {
    await erasePlayer(player.id);
    navigate(consolePath("players"), { replace: true });
    announce("The account is erased.");
  };
  if (overview.isMe(player)) return <p class="quiet">This is your own account.</p>;
  return (
    <>
      <div class="buttons">
        <SanctionButton kind="mute" player={player} inForce={mute !== null} changed={changed} />
        <SanctionButton kind="ban" player={player} inForce={ban !== null} changed={changed} />
        {player.kind === "member" && (
          <Action run={() => issueResetLink(player.id).then(setLink)}>Make a reset link</Action>
        )}
        {player.kind !== "house_bot" && (
          <Action question={`Erase “${plainName(player)}”? This cannot be undone.`} run={erase}>
            Erase
          </Action>
        )}
      </div>
      {link && <NewLink label="The reset link" link={link} />}
    </>
  );
}

function Activity({ player }: { player: PlayerId }) {
  const links = {
    "Their chat": consolePath("chat", { player }),
    "Their matches": consolePath("matches", { player }),
    "Reports about them": consolePath("reports", { player, state: "all" }),
    "Admins' actions": consolePath("log", { player }),
    "Public profile": `/p/${player}`,
  };
  return (
    <section class="card" aria-label="Activity">
      <h2>Activity</h2>
      <div class="buttons">
        {Object.entries(links).map(([label, href]) => (
          <a key={label} class="button" href={href}>
            {label}
          </a>
        ))}
      </div>
    </section>
  );
}
