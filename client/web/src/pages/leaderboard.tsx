// The page `/leaderboard`: a game's ratings and best times.
import type { Game } from "../catalogue/game";
import { GameChoice } from "../catalogue/game-choice";
import { chosenGame } from "../catalogue/games";
import type { Rated } from "../generated/protocol";
import { fetchBestTimes, fetchLeaderboard } from "../net/api";
import { account, identified } from "../state/client";
import { BestTimes } from "../widgets/best-times";
import { formatRating } from "../widgets/format";
import { Loaded, useLoading } from "../widgets/loading";
import { PlayerLink } from "../widgets/player-name";
import { PlayerSearch } from "../widgets/player-search";
import { Table } from "../widgets/table";
import { useTitle } from "../widgets/title";

export function LeaderboardPage() {
  useTitle("Leaderboard");
  const game = chosenGame.value;
  return (
    <main class="page narrow">
      <GameChoice />
      {game && identified.value && <Boards key={game.name} game={game} />}
      <section class="card">
        <h2>Find a player</h2>
        <PlayerSearch />
      </section>
    </main>
  );
}

function Boards({ game: { name, title, records } }: { game: Game }) {
  const leaders = useLoading(() => fetchLeaderboard(name), []);
  const boards = useLoading(async () => (records ? fetchBestTimes(name) : []), []);
  return (
    <>
      <section class="card">
        <h1>{title} leaderboard</h1>
        <Loaded from={leaders}>{(all) => <Leaders leaders={all} />}</Loaded>
      </section>
      {records && (
        <section class="card" aria-label={records.title}>
          <h2>{records.title}</h2>
          {boards.value?.length === 0 && <p class="empty">Nobody has set a time yet.</p>}
          <Loaded from={boards}>
            {(all) =>
              all.map(({ scenery, options, uploaded, times }) => (
                <div key={scenery}>
                  <h3>
                    <bdi class="user-text">{records.board(options)}</bdi>{" "}
                    {uploaded && <span class="tag">uploaded</span>}
                  </h3>
                  <BestTimes times={times} />
                </div>
              ))
            }
          </Loaded>
        </section>
      )}
    </>
  );
}

function Leaders({ leaders }: { leaders: Rated[] }) {
  if (leaders.length === 0) return <p class="empty">Nobody has finished a rated match yet.</p>;
  return (
    <>
      <Table class="leaders" headings={["#", "Player", "Rating", "Played", "Won"]}>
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
      </Table>
      <small class="quiet">
        A question mark follows a rating until its player has finished 10 rated matches.
      </small>
    </>
  );
}
