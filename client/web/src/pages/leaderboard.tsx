import { useState } from "preact/hooks";
import { playable } from "../games/catalogue";
import type { Game } from "../games/game";
import type { Rated } from "../generated/protocol";
import { fetchLeaderboard } from "../net/api";
import { account } from "../state/client";
import { formatRating } from "../widgets/format";
import { GameChoice } from "../widgets/game-choice";
import { Loaded, useLoading } from "../widgets/loading";
import { PlayerLink } from "../widgets/player-name";
import { PlayerSearch } from "../widgets/player-search";
import { useTitle } from "../widgets/title";

export function LeaderboardPage() {
  useTitle("Leaderboard");
  const [chosen, choose] = useState<Game | null>(null);
  const game = chosen ?? playable.value[0];
  const leaders = useLoading(async () => (game ? fetchLeaderboard(game.name) : []), [game]);
  return (
    <main class="page narrow">
      {game && <GameChoice game={game} choose={choose} />}
      <section class="card">
        <h1>{game?.title} leaderboard</h1>
        <Loaded from={leaders}>{(all) => <Leaders leaders={all} />}</Loaded>
      </section>
      <section class="card">
        <h2>Find a player</h2>
        <PlayerSearch />
      </section>
    </main>
  );
}

function Leaders({ leaders }: { leaders: Rated[] }) {
  if (leaders.length === 0) return <p class="empty">Nobody has finished a rated match yet.</p>;
  return (
    <>
      <table class="leaders">
        <thead>
          <tr>
            <th>#</th>
            <th>Player</th>
            <th>Rating</th>
            <th>Played</th>
            <th>Won</th>
          </tr>
        </thead>
        <tbody>
          {leaders.map(({ player, rating, matches, wins }, index) => (
            <tr key={player.id} aria-current={player.id === account.player.value?.id}>
              <td class="quiet">{index + 1}</td>
              <td>
                <PlayerLink player={player} />
              </td>
              <td>
                <strong>{formatRating(rating)}</strong>
              </td>
              <td>{matches}</td>
              <td>{wins}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <small class="quiet">A question mark means that few matches stand behind a rating.</small>
    </>
  );
}
