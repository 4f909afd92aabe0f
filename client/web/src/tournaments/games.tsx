// Lists a tournament's games: those in play, the latest, and one entrant's.
import type {
  TournamentGame,
  TournamentInfo,
  TournamentPage,
  TournamentStanding,
} from "../generated/protocol";
import { fetchGames } from "../net/tournaments";
import { matchPath } from "../state/route";
import { Dialog } from "../widgets/dialog";
import { Loaded, useLoading } from "../widgets/loading";
import { plainName } from "../widgets/player-name";
import { EntrantName, type Entrants } from "./entrant";
import type { TournamentFeed } from "./feed";
import { Paged } from "./pager";
import { isBye, resultOf } from "./results";
import { hasRounds } from "./rules";
import { isOver } from "./status";

const PAGE_GAMES = 8;
const RECENT_GAMES = 200;

export function GameCards({ feed, page }: { feed: TournamentFeed; page: TournamentPage }) {
  const { tournament: info, open_games } = page;
  if (info.started_at_ms === null && info.games + open_games.length === 0) return null;
  const recent = feed.games.value
    .toSorted((a, b) => (b.ended_at_ms ?? 0) - (a.ended_at_ms ?? 0) || b.number - a.number)
    .slice(0, RECENT_GAMES);
  return (
    <div class={isOver(info) ? undefined : "pair game-cards"}>
      {!isOver(info) && (
        <section class="card" aria-label="In play">
          <h2>In play</h2>
          <GameList feed={feed} info={info} games={open_games} none="No game is in play." />
        </section>
      )}
      <section class="card" aria-label="Recent games">
        <h2>Recent games</h2>
        <GameList feed={feed} info={info} games={recent} none="No game has ended." />
      </section>
    </div>
  );
}

interface ListProps {
  feed: TournamentFeed;
  info: TournamentInfo;
  games: TournamentGame[];
  none: string;
}

function GameList({ feed, info, games, none }: ListProps) {
  if (games.length === 0) return <p class="empty">{none}</p>;
  const row = (game: TournamentGame) => (
    <li key={game.number}>
      <div class="game-summary">
        <Pairing game={game} entrants={feed.entrants.value} />
        <small class="quiet">{describeGame(info, game)}</small>
      </div>
      {game.match_id !== null && (
        <a class="button small" href={matchPath(game.match_id, info.code)}>
          {game.ended_at_ms === null ? "Watch" : "See"}
        </a>
      )}
    </li>
  );
  return (
    <Paged items={games} size={PAGE_GAMES}>
      {(shown) => <ul class="rows">{shown.map(row)}</ul>}
    </Paged>
  );
}

function describeGame({ rules }: TournamentInfo, game: TournamentGame): string {
  const name = hasRounds(rules) ? `Round ${game.round + 1}` : `Game ${game.number + 1}`;
  if (game.ended_at_ms === null) return game.match_id ? name : `${name} · about to begin`;
  if (isBye(game)) return `${name} · a bye`;
  const isPlayed = game.seats.some(({ outcome }) => outcome === "played");
  return isPlayed ? name : `${name} · forfeited`;
}

/** A game's entrants, with their points once it has ended. Those of a heat are then in order. */
export function Pairing({ game, entrants }: { game: TournamentGame; entrants: Entrants }) {
  const isDuel = game.seats.length === 2;
  const seats = isDuel
    ? game.seats
    : game.seats.toSorted((a, b) => (b.points ?? 0) - (a.points ?? 0));
  return (
    <div class={isDuel ? "pairing duel" : "pairing"}>
      {seats.map((seat) => {
        const { mark, words } = resultOf(game, seat);
        return (
          <span key={seat.entrant}>
            <EntrantName line={entrants.get(seat.entrant)} />
            {seat.outcome !== null && !isBye(game) && (
              <strong class="scored" title={words}>
                {mark}
              </strong>
            )}
          </span>
        );
      })}
    </div>
  );
}

interface DialogProps {
  feed: TournamentFeed;
  info: TournamentInfo;
  line: TournamentStanding;
  /** In place of all their latest games. */
  those?: TournamentGame[] | undefined;
  close(): void;
}

export function EntrantDialog({ feed, info, line, those, close }: DialogProps) {
  const load = async () => those?.toReversed() ?? fetchGames(info, { entrant: line.entrant });
  const games = useLoading(load, []);
  return (
    <Dialog title={`Games of ${plainName(line.player)}`} close={close}>
      <div class="form">
        <Loaded from={games}>
          {(all) => <GameList feed={feed} info={info} games={all} none="No game yet." />}
        </Loaded>
        <a class="button" href={`/p/${line.player.id}`}>
          Profile
        </a>
      </div>
    </Dialog>
  );
}
