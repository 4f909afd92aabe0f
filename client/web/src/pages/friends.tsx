// The page `/friends`: friends, requests and blocked players.

import type { ContactState } from "../generated/protocol";
import { FriendButtons, FriendList } from "../lobby/friends";
import { overview } from "../state/client";
import { PlayerLink } from "../widgets/player-name";
import { PlayerSearch } from "../widgets/player-search";
import { useTitle } from "../widgets/title";

export function FriendsPage() {
  useTitle("Friends");
  return (
    <main class="page narrow">
      <Contacts title="They ask to be your friend" state="asking" />
      <section class="card" aria-label="Friends">
        <h1>Friends</h1>
        {overview.contacts("friend").length === 0 && (
          <p class="empty">
            Friends see when each other is online, and can join each other's city.
          </p>
        )}
        <FriendList />
      </section>
      <section class="card">
        <h2>Find a player</h2>
        <PlayerSearch end={(player) => <FriendButtons player={player} />} />
      </section>
      <Contacts title="You have asked" state="asked" />
      <Contacts title="Blocked" state="blocked" />
    </main>
  );
}

function Contacts({ title, state }: { title: string; state: ContactState }) {
  const players = overview.contacts(state);
  if (players.length === 0) return null;
  return (
    <section class="card" aria-label={title}>
      <h2>{title}</h2>
      <ul class="rows">
        {players.map((player) => (
          <li key={player.id} class="friend">
            <PlayerLink player={player} />
            <FriendButtons player={player} />
          </li>
        ))}
      </ul>
    </section>
  );
}
