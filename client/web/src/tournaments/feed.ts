// Polls one tournament while there is something to see, and sends orders to it.
import { computed, signal } from "@preact/signals";
import { useEffect, useMemo } from "preact/hooks";
import type { TournamentGame, TournamentOrder, TournamentPage } from "../generated/protocol";
import { explain, isRefusal, type Refusal } from "../net/refusal";
import { fetchGames, fetchTournament, sendOrder, type TournamentKey } from "../net/tournaments";
import { account } from "../state/client";
import { GameHistory } from "./history";
import { isOver } from "./status";

const POLL_MS = 1500;

export class TournamentFeed {
  readonly page = signal<TournamentPage | null>(null);
  /** The latest games that have ended, in the order of pairing. */
  readonly games = signal<TournamentGame[]>([]);
  /** The table's lines by their entrants' numbers. */
  readonly entrants = computed(
    () => new Map(this.page.value?.standings.map((line) => [line.entrant, line])),
  );
  /** Why it cannot be shown at all. */
  readonly refusal = signal<Refusal | null>(null);
  /** Why what is shown may be out of date. */
  readonly problem = signal<string | null>(null);
  private readonly history: GameHistory | null;
  private aheadMs = 0;
  /** An answer to a poll from before the latest order is dropped. */
  private orders = 0;
  /** Whether asking again would tell nothing new. */
  private isFinal = false;

  constructor(
    private readonly key: TournamentKey,
    withGames: boolean,
  ) {
    this.history = withGames ? new GameHistory((query) => fetchGames(key, query)) : null;
  }

  /** Polls until the result is called. */
  start(): () => void {
    let timer: ReturnType<typeof setTimeout> | undefined;
    let isWanted = true;
    const run = async () => {
      const known = this.page.peek()?.tournament;
      if (!known || known.own || !document.hidden) await this.poll();
      if (isWanted && !this.isFinal) timer = setTimeout(run, POLL_MS);
    };
    run();
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }

  /** The server's time. */
  nowMs(): number {
    return Date.now() + this.aheadMs;
  }

  async order(order: TournamentOrder): Promise<void> {
    const tournament = await sendOrder(this.key, order);
    this.orders++;
    const page = this.page.peek();
    if (page) this.page.value = { ...page, tournament };
  }

  private async poll(): Promise<void> {
    const orders = this.orders;
    try {
      const page = await fetchTournament(this.key);
      if (orders !== this.orders) return;
      this.aheadMs = page.now_ms - Date.now();
      this.page.value = page;
      await this.history?.update(page.tournament.games, page.open_games);
      if (this.history) this.games.value = this.history.games;
      this.problem.value = null;
      this.isFinal = isOver(page.tournament);
    } catch (error) {
      if (isRefusal(error, "code_needed", "not_found")) this.refusal.value = error;
      else this.problem.value = explain(error);
      this.isFinal = this.refusal.peek() !== null;
    }
  }
}

/** A feed for as long as the component is shown. Another account gets a new one. */
export function useTournament(key: TournamentKey, { withGames }: { withGames: boolean }) {
  const asker = account.player.value?.id;
  const feed = useMemo(() => new TournamentFeed(key, withGames), [key.id, key.code, asker]);
  useEffect(() => feed.start(), [feed]);
  return feed;
}
