import { computed, effect, type ReadonlySignal, signal, untracked } from "@preact/signals";
import type {
  ChatLine,
  Clock,
  Entry,
  MatchId,
  MatchInfo,
  Player,
  RegionInfo,
  Seat,
  ServerMessage,
  Update,
} from "../generated/protocol";
import type { Connection } from "../net/connection";
import type { Link } from "../net/link";
import { Refusal } from "../net/refusal";

const CHAT_LINES = 200;
/** More than any board game has, and a bound on a match that never ends. */
const ENTRIES = 4096;
const FOLLOW_AGAIN_MS = 3000;

/** A match's log as far as it has come, with what the server says of its end. */
export interface Progress {
  upto: number;
  epoch: number;
  entries: Entry<unknown>[];
  view: unknown;
  legal: unknown[];
  clocks: Clock[];
  /** When the clocks were read, by `performance.now()`. */
  receivedMs: number;
}

export function isOver({ status }: MatchInfo): boolean {
  return status === "finished" || status === "aborted";
}

/** Follows one match, from the player's seat if they have one, across reconnections. */
export class MatchFeed {
  readonly info = signal<MatchInfo | null>(null);
  /** `null` until the match has started. */
  readonly progress = signal<Progress | null>(null);
  readonly chat = signal<ChatLine[]>([]);
  /** Why the match cannot be followed. */
  readonly refusal = signal<Refusal | null>(null);
  /** The link and the seat from which the match is being followed just now. */
  readonly following = signal<{ link: Link; seat: Seat | null } | null>(null);
  readonly seat: ReadonlySignal<Seat | null>;
  /** The clock of the player's own seat, while the match waits for it. */
  readonly due = computed(() =>
    this.info.value?.status === "running"
      ? this.progress.value?.clocks.find((clock) => clock.seat === this.seat.value)
      : undefined,
  );
  private readonly attempt = signal(0);
  private progressSeat: Seat | null = null;

  constructor(
    private readonly connection: Connection,
    player: ReadonlySignal<Player | null>,
    readonly id: MatchId,
    readonly code: string | null,
  ) {
    this.seat = computed(
      () => this.info.value?.seats.find((it) => it.player.id === player.value?.id)?.seat ?? null,
    );
  }

  /** Follows until the result is called. */
  start(): () => void {
    const stopListening = this.connection.listen((message) => this.receive(message));
    const stopFollowing = effect(() => {
      const [link, seat] = [this.connection.link.value, this.seat.value, this.attempt.value];
      if (!link) return;
      let wanted = true;
      link.ask({ follow: untracked(() => this.resumption(seat)) }).then(
        () => {
          this.refusal.value = null;
          if (wanted) this.following.value = { link, seat };
        },
        (error) => wanted && this.refused(error),
      );
      return () => {
        wanted = false;
        this.following.value = null;
        link.ask({ unfollow: { match_id: this.id, seat } }).catch(() => {});
      };
    });
    return () => {
      stopListening();
      stopFollowing();
    };
  }

  /** Answers the running turn. The turn is the proposal's id too, so a repeat does no harm. */
  async propose(command: unknown): Promise<void> {
    const clock = this.due.peek();
    if (!clock) throw new Error("It is not your turn.");
    const proposal = { seat: clock.seat, id: clock.turn, turn: clock.turn, command, reasons: null };
    await this.connection.ask({ propose: { match_id: this.id, proposal } });
  }

  regions(): Promise<RegionInfo[]> {
    return this.connection.get("regions", { regions: { match_id: this.id } });
  }

  private resumption(seat: Seat | null) {
    // Another seat sees other entries, so it starts from the beginning.
    if (seat !== this.progressSeat) this.progress.value = null;
    this.progressSeat = seat;
    const after = this.progress.value?.upto ?? null;
    const code = this.info.value?.code ?? this.code;
    return { match_id: this.id, stream: 0, seat, code, after, views: true };
  }

  private refused(error: unknown): void {
    // Anything else is a lost link, and the next link follows again.
    if (!(error instanceof Refusal)) return;
    if (error.retryAfterMs === null && error.reason !== "unavailable") {
      this.refusal.value = error;
    } else {
      setTimeout(() => this.attempt.value++, error.retryAfterMs ?? FOLLOW_AGAIN_MS);
    }
  }

  private receive(message: ServerMessage): void {
    if ("match" in message && message.match.id === this.id) {
      this.info.value = message.match;
    } else if ("seat" in message && message.seat.match_id === this.id && this.info.value) {
      const { seat, occupant } = message.seat;
      const others = this.info.value.seats.filter((it) => it.seat !== seat);
      const seats = others.concat(occupant ?? []).sort((a, b) => a.seat - b.seat);
      this.info.value = { ...this.info.value, seats };
    } else if ("moved" in message && message.moved.match_id === this.id) {
      this.attempt.value++;
    } else if ("update" in message && message.update.match_id === this.id) {
      this.advance(message.update);
    } else if ("chat" in message && message.chat.match_id === this.id) {
      const others = this.chat.value.filter((line) => line.id !== message.chat.id);
      this.chat.value = [...others, message.chat].sort((a, b) => a.id - b.id).slice(-CHAT_LINES);
    }
  }

  private advance(update: Update): void {
    const known = this.progress.value;
    if (update.seat !== this.progressSeat) return;
    if (known && (update.epoch < known.epoch || update.upto < known.upto)) return;
    const fresh = update.entries.filter((entry) => entry.seq > (known?.upto ?? 0));
    this.progress.value = {
      upto: update.upto,
      epoch: update.epoch,
      entries: [...(known?.entries ?? []), ...fresh].slice(-ENTRIES),
      view: update.view ?? known?.view,
      legal: update.legal ?? [],
      clocks: update.clocks,
      receivedMs: performance.now(),
    };
  }
}
