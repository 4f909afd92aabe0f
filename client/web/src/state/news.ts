// Remembers, across tabs and visits, which endings of invitations and matches the player has seen.

import { computed, effect, type ReadonlySignal, signal } from "@preact/signals";
import type { InvitationStatus, MatchId, Player } from "../generated/protocol";
import { fillsSeat, type OverviewFeed } from "./overview";
import { route } from "./route";
import { Stored } from "./stored";

const FRESH_MS = 14 * 86_400_000;
const REMEMBERED = 200;

interface Seen {
  player?: number | undefined;
  /** The invitations whose answers the player has seen. */
  answers: number[];
  /** The matches that were running when the player last looked. */
  running: MatchId[];
}

export class News {
  private readonly stored = new Stored("seen");
  private readonly text = signal(this.stored.get());
  private readonly seen = computed((): Seen => {
    const [seen, player] = [JSON.parse(this.text.value ?? "null"), this.player.value?.id];
    return seen && seen.player === player ? seen : { player, answers: [], running: [] };
  });
  /** The invitations that have come to nothing by someone else's doing or by time, the newest first. */
  readonly answers = computed(() =>
    this.overview.invitations.value
      .filter((it, _, all) => this.isNews(it) && !fillsSeat(it) && !isSuperseded(it, all))
      .sort((a, b) => (b.settled_at_ms ?? 0) - (a.settled_at_ms ?? 0)),
  );
  /** The matches that have ended for the player while they were not looking, the newest first. */
  readonly ended = computed(() => {
    const current = this.overview.current.value?.matches;
    return this.seen.value.running.filter((id) => current?.every((it) => it.id !== id)).reverse();
  });

  constructor(
    private readonly overview: OverviewFeed,
    private readonly player: ReadonlySignal<Player | null>,
  ) {}

  start(): void {
    this.stored.watch(() => {
      this.text.value = this.stored.get();
    });
    this.overview.current.subscribe((overview) => {
      const { running } = this.seen.peek();
      const begun = overview?.matches.filter((it) => it.status === "running" && !it.open) ?? [];
      const more = begun.map(({ id }) => id).filter((id) => !running.includes(id));
      if (more.length > 0) this.write({ running: [...running, ...more] });
    });
    // A match's own page tells all that there is to tell of it.
    effect(() => {
      const here = route.value;
      if (here.page !== "match") return;
      if (this.ended.value.includes(here.id)) this.dismissMatch(here.id);
      for (const { id, invitation } of this.answers.value)
        if (invitation.match_id === here.id) this.dismissAnswer(id);
    });
  }

  dismissAnswer(id: number): void {
    this.write({ answers: [...this.seen.peek().answers, id].slice(-REMEMBERED) });
  }

  dismissMatch(id: MatchId): void {
    this.write({ running: this.seen.peek().running.filter((other) => other !== id) });
  }

  private isNews({ id, state, from, settled_at_ms }: InvitationStatus): boolean {
    const byOther = this.overview.isMe(from) ? "declined" : "cancelled";
    const isFresh = (settled_at_ms ?? 0) > this.overview.nowMs() - FRESH_MS;
    return [byOther, "expired"].includes(state) && isFresh && !this.seen.value.answers.includes(id);
  }

  private write(change: Partial<Seen>): void {
    this.stored.set(JSON.stringify({ ...this.seen.peek(), ...change }));
    this.text.value = this.stored.get();
  }
}

/** Whether the same two have moved on to another invitation to that game. */
function isSuperseded(it: InvitationStatus, all: InvitationStatus[]): boolean {
  const pair = [it.from.id, it.to.id];
  return all.some(
    ({ from, to, invitation, sent_at_ms }) =>
      sent_at_ms > (it.settled_at_ms ?? Infinity) &&
      invitation.game === it.invitation.game &&
      [from, to].every(({ id }) => pair.includes(id)),
  );
}
