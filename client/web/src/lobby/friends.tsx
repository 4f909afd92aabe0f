// The buttons that befriend or block a player, and the list of friends who are online.

import type { Player, Relation } from "../generated/protocol";
import { account, connection, overview } from "../state/client";
import { Action } from "../widgets/action";
import { isBot, PlayerLink } from "../widgets/player-name";
import { useOnlineFriends } from "./listings";
import { joinMatch } from "./seating";

function relate({ id }: Player, relation: Relation) {
  return async () => {
    await account.require();
    await connection.ask({ relate: { player: id, relation } });
  };
}

export function FriendButtons({ player }: { player: Player }) {
  const button = (label: string, relation: Relation, question?: string) => (
    <Action key={label} class="small" question={question} run={relate(player, relation)}>
      {label}
    </Action>
  );
  if (overview.isMe(player)) return null;
  switch (overview.stateWith(player.id)) {
    case "friend":
      return button("Remove friend", "none", "End this friendship?");
    case "asked":
      return button("Withdraw the request", "none");
    case "asking":
      return (
        <>
          {button("Be friends", "friend")} {button("Refuse", "none")}
        </>
      );
    case "blocked":
      return button("Unblock", "none");
    case undefined:
      return isBot(player) ? null : button("Add friend", "friend");
  }
}

export function BlockButton({ player }: { player: Player }) {
  if (overview.stateWith(player.id) === "blocked") return null;
  const isFriend = overview.stateWith(player.id) === "friend";
  const question = `${isFriend ? "End this friendship, stop" : "Stop"} their letters, invitations and chat, and never be paired with them?`;
  return (
    <Action class="small" question={question} run={relate(player, "blocked")}>
      Block
    </Action>
  );
}

/** Those who are online first. With `onlineOnly` it is a card, and is left out if there is none. */
export function FriendList({ onlineOnly = false }) {
  const online = useOnlineFriends();
  const away = overview
    .contacts("friend")
    .filter(({ id }) => online.every((it) => it.player.id !== id));
  const rows = (
    <ul class="rows">
      {online.map(({ player, open_match }) => (
        <li key={player.id} class="friend">
          <PlayerLink player={player} />
          <span class="gain">online</span>
          {open_match && (
            <Action class="small primary" run={() => joinMatch(open_match, null)}>
              Join them
            </Action>
          )}
          <a class="button small" href={`/p/${player.id}`}>
            Challenge
          </a>
        </li>
      ))}
      {(onlineOnly ? [] : away).map((player) => (
        <li key={player.id} class="friend">
          <PlayerLink player={player} />
          <span class="quiet">away</span>
          <a class="button small" href={`/p/${player.id}`}>
            Challenge
          </a>
        </li>
      ))}
    </ul>
  );
  if (!onlineOnly) return rows;
  return online.length === 0 ? null : (
    <section class="card" aria-label="Friends online">
      <h2>Friends online</h2>
      {rows}
    </section>
  );
}
