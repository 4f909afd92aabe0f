// Follows one match, from the player's seat if they have one, across reconnections.
import { batch, computed, effect, type ReadonlySignal, signal, untracked } from "@preact/signals";
import type {
  ChatLine,
  MatchId,
  MatchInfo,
  Player,
  PlayerId,
  RegionInfo,
  Seat,
  ServerMessage,
  Update,
} from "../generated/protocol";
import type { Connection } from "../net/connection";
import type { Link } from "../net/link";
import { Refusal } from "../net/refusal";
import { advanced, continues, type Progress } from "./progress";

const CHAT_LINES = 200;
const FOLLOW_AGAIN_MS = 3000;
const RESEND_MS = 250;

export function isOver({ status }: MatchInfo): boolean {
  return status === "finished" || status === "aborted";
}

export class MatchFeed {
  readonly info = signal<MatchInfo | null>(null);
  /** `null` until the match has started. */
  readonly progress = signal<Progress | null>(null);
  private readonly lines = signal<ChatLine[]>([]);
  /** Without the lines of those whom the player has blocked. */
  readonly chat = computed(() =>
    this.lines.value.filter(({ from }) => !this.blocked?.value.has(from.id)),
  );
  /** Whether another tab or device has taken the seat's controls. Following again takes them back. */
  readonly displaced = signal(false);
  /** Rises when the server takes back what it had told. What was built on that must start afresh. */
  readonly rewinds = signal(0);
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
  private started = false;
  /** Whether a `follow` awaits its reply. What comes meanwhile outranks all that the page knows. */
  private asking = false;
  /** The lines from before the latest `follow`, which a restored server may never have heard. */
  private earlierChat: ChatLine[] = [];

  constructor(
    private readonly connection: Connection,
    player: ReadonlySignal<Player | null>,
    readonly id: MatchId,
    readonly code: string | null,
    private readonly blocked?: ReadonlySignal<ReadonlySet<PlayerId>>,
  ) {
    this.seat = computed(
      () => this.info.value?.seats.find((it) => it.player.id === player.value?.id)?.seat ?? null,
    );
  }

  /** Follows until the result is called. */
  start(): () => void {
    this.started = true;
    const stopListening = this.connection.listen((message) => this.receive(message));
    const stopFollowing = effect(() => {
      const [link, seat] = [this.connection.link.value, this.seat.value, this.attempt.value];
      if (!link) return;
      let wanted = true;
      this.asking = true;
      this.earlierChat = this.lines.peek();
      this.displaced.value = false;
      link.ask({ follow: untracked(() => this.followFrom(seat)) }).then(
        () => {
          if (!wanted) return;
          this.asking = false;
          this.refusal.value = null;
          this.following.value = { link, seat };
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
      this.started = false;
      stopListening();
      stopFollowing();
    };
  }

  followAgain(): void {
    this.attempt.value++;
  }

  /**
   * Answers the running turn, and repeats that through lost links and a match's move to another
   * node for as long as the turn lasts. The turn is the proposal's id too, so it counts once.
   */
  async propose(command: unknown): Promise<void> {
    const clock = this.due.peek();
    if (!clock) throw new Error("It is not your turn.");
    const proposal = { seat: clock.seat, id: clock.turn, turn: clock.turn, command, reasons: null };
    const rewinds = this.rewinds.peek();
    while (
      this.started &&
      this.due.peek()?.turn === clock.turn &&
      this.rewinds.peek() === rewinds
    ) {
      // Until a new link has followed, the page cannot know that the server has the same position.
      const link = this.following.peek()?.link;
      let waitMs = RESEND_MS;
      try {
        if (await link?.ask({ propose: { match_id: this.id, proposal } })) return;
      } catch (error) {
        if (error instanceof Refusal) {
          if (error.retryAfterMs === null) throw error;
          waitMs = error.retryAfterMs;
        }
      }
      await new Promise((resolve) => setTimeout(resolve, waitMs));
    }
  }

  regions(): Promise<RegionInfo[]> {
    return this.connection.get("regions", { regions: { match_id: this.id } });
  }

  private followFrom(seat: Seat | null) {
    // Another seat sees other entries, so it starts from the beginning.
    if (seat !== this.progressSeat) this.progress.value = null;
    this.progressSeat = seat;
    const code = this.info.value?.code ?? this.code;
    // Only the log itself shows whether a restored server still has the moves that the page saw.
    return { match_id: this.id, stream: 0, seat, code, after: null, views: true };
  }

  private refused(error: unknown): void {
    // Anything else is a lost link, and the next link follows again.
    if (!(error instanceof Refusal)) return;
    const passing = error.retryAfterMs !== null || error.reason === "unavailable";
    if (passing) setTimeout(() => this.followAgain(), error.retryAfterMs ?? FOLLOW_AGAIN_MS);
    if (passing && error.reason !== "version") return;
    batch(() => {
      // The seat may be gone while the match is not. Without `info` it is followed from no seat.
      if (this.seat.value === null) this.refusal.value = error;
      this.info.value = null;
      this.progress.value = null;
      this.lines.value = [];
    });
  }

  private receive(message: ServerMessage): void {
    if ("match" in message && message.match.id === this.id) {
      this.describe(message.match);
    } else if ("seat" in message && message.seat.match_id === this.id && this.info.value) {
      const { seat, occupant } = message.seat;
      const others = this.info.value.seats.filter((it) => it.seat !== seat);
      const seats = others.concat(occupant ?? []).sort((a, b) => a.seat - b.seat);
      this.info.value = { ...this.info.value, seats };
    } else if ("moved" in message && message.moved.match_id === this.id) {
      this.followAgain();
    } else if ("displaced" in message && message.displaced.match_id === this.id) {
      this.displaced.value = true;
    } else if ("update" in message && message.update.match_id === this.id) {
      this.advance(message.update);
    } else if ("chat" in message && message.chat.match_id === this.id) {
      const others = this.lines.value.filter((line) => line.id !== message.chat.id);
      this.lines.value = [...others, message.chat].sort((a, b) => a.id - b.id).slice(-CHAT_LINES);
    }
  }

  private describe(info: MatchInfo): void {
    const known = this.info.value;
    batch(() => {
      if (known && isOver(known) && !isOver(info)) this.rewinds.value++;
      if (info.status === "waiting") {
        // No update comes to say so, if the match has been wound back to before its start.
        this.progress.value = null;
        this.dropEarlierChat();
      }
      this.info.value = info;
    });
  }

  private advance(update: Update): void {
    const known = this.progress.value;
    if (update.seat !== this.progressSeat) return;
    if (known && !this.asking) {
      // The match was loaded anew, perhaps from a database that has lost its last commits.
      if (update.epoch > known.epoch) this.followAgain();
      if (update.epoch !== known.epoch || update.upto < known.upto) return;
    }
    const rewound = known !== null && this.asking && !continues(known, update);
    batch(() => {
      if (rewound) this.rewinds.value++;
      if (rewound || update.epoch !== known?.epoch) this.dropEarlierChat();
      this.progress.value = advanced(rewound ? null : known, update);
    });
  }

  /** The server repeats the lines that it has, and each repeat has taken its original's place. */
  private dropEarlierChat(): void {
    this.lines.value = this.lines.value.filter((line) => !this.earlierChat.includes(line));
  }
}
