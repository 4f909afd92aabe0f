// Keeps the player in the quick-match queue, across pages and reconnections.
import { effect, signal } from "@preact/signals";
import type { MatchId, OnlineBot } from "../generated/protocol";
import type { Connection } from "../net/connection";
import { Refusal } from "../net/refusal";

export interface Wait {
  game: string;
  sinceMs: number;
  /** The bot that the server suggests, once the wait has grown long. */
  offer: OnlineBot | null;
}

export class Queue {
  readonly wait = signal<Wait | null>(null);

  constructor(
    private readonly connection: Connection,
    seated: (matchId: MatchId) => void,
  ) {
    connection.listen((message) => {
      if (!("pairing" in message)) return;
      const { pairing } = message;
      if ("seated" in pairing) {
        this.wait.value = null;
        seated(pairing.seated.match_id);
      } else if (this.wait.value) {
        this.wait.value = { ...this.wait.value, offer: pairing.bot };
      }
    });
    effect(() => {
      const wait = this.wait.peek();
      if (!connection.link.value || !wait) return;
      connection.ask({ queue: { game: wait.game } }).catch((error) => {
        if (error instanceof Refusal) this.wait.value = null;
      });
    });
  }

  async enter(game: string): Promise<void> {
    // Set first, because the pairing may come before the reply.
    this.wait.value = { game, sinceMs: performance.now(), offer: null };
    try {
      await this.connection.ask({ queue: { game } });
    } catch (error) {
      this.wait.value = null;
      throw error;
    }
  }

  async leave(): Promise<void> {
    if (this.wait.peek() === null) return;
    this.wait.value = null;
    await this.connection.ask("unqueue");
  }
}
