// Keeps a tournament's latest games that have ended, and fetches only what has changed.
import type { TournamentGame } from "../generated/protocol";
import type { GameQuery } from "../net/tournaments";

/** The most games in one answer of the server. */
export const LISTED_GAMES = 1000;
export const KEPT_GAMES = 4 * LISTED_GAMES;

export class GameHistory {
  /** In the order of pairing. The list is replaced when it changes. */
  games: TournamentGame[] = [];
  private readonly ended = new Map<number, TournamentGame>();
  /** The numbers of those that had no result when they were fetched. */
  private readonly open = new Set<number>();
  /** The lowest number above all that were fetched. */
  private next = 0;
  private results = 0;

  constructor(private readonly fetch: (query: GameQuery) => Promise<TournamentGame[]>) {}

  /** Catches up with a tournament that has so many `results`, and these games still open. */
  async update(results: number, stillOpen: TournamentGame[]): Promise<void> {
    const playing = new Set(stillOpen.map(({ number }) => number));
    const settled = [...this.open].filter((number) => !playing.has(number));
    if (results === this.results && settled.length === 0) return;
    // A restored server may have fewer results than it had.
    const isAdrift = results < this.results || results - this.results > KEPT_GAMES;
    if (isAdrift) await this.fetchLatest();
    else await this.fetchChanged(settled);
    this.results = results;
    this.trim();
  }

  private async fetchLatest(): Promise<void> {
    const latest: TournamentGame[] = [];
    for (let isFull = true; isFull && latest.length < KEPT_GAMES; ) {
      const oldest = latest.at(-1);
      const some = await this.fetch(oldest ? { before: oldest.number } : {});
      latest.push(...some);
      isFull = some.length >= LISTED_GAMES;
    }
    this.ended.clear();
    this.open.clear();
    this.next = 0;
    this.take(latest);
  }

  private async fetchChanged(settled: number[]): Promise<void> {
    let reached = -1;
    for (let pages = 0; pages <= KEPT_GAMES / LISTED_GAMES; pages++) {
      const from = Math.min(this.next, ...settled.filter((number) => number > reached));
      const some = await this.fetch({ from });
      this.take(some);
      if (some.length < LISTED_GAMES) return;
      reached = some.at(-1)?.number ?? reached;
    }
  }

  private take(games: TournamentGame[]): void {
    for (const game of games) {
      this.next = Math.max(this.next, game.number + 1);
      if (game.ended_at_ms === null) {
        this.open.add(game.number);
      } else {
        this.open.delete(game.number);
        this.ended.set(game.number, game);
      }
    }
  }

  private trim(): void {
    const all = [...this.ended.values()].sort((a, b) => a.number - b.number);
    for (const { number } of all.slice(0, -KEPT_GAMES)) this.ended.delete(number);
    this.games = all.slice(-KEPT_GAMES);
  }
}
