// Keeps the server's account of the player's matches, invitations and contacts up to date.

import { computed, effect, type ReadonlySignal, signal } from "@preact/signals";
import type {
  Clock,
  ContactState,
  InvitationStatus,
  MatchId,
  MatchInfo,
  Occupant,
  Overview,
  Player,
  PlayerId,
} from "../generated/protocol";
import { type Connection, unwrap } from "../net/connection";

/** The server says when it changes. This makes up for word that a crash of a node has lost. */
const REFRESH_MS = 30_000;
const RETRY_MS = 2000;

/** A match in which the player sits. */
export interface OwnMatch {
  info: MatchInfo;
  own: Occupant;
  /** When the player's time runs out, by the server's clock, if the match waits for them. */
  dueAtMs: number | null;
}

/** The seats that were due at an update, and when that came by the device's clock. */
interface Turns {
  clocks: Clock[];
  atMs: number;
}

export class OverviewFeed {
  /** `null` until the server has told it for this player. */
  readonly current = signal<Overview | null>(null);
  readonly invitations = computed(() => this.current.value?.invitations ?? []);
  /** The invitations that the player has yet to answer. */
  readonly offers = computed(() =>
    this.invitations.value.filter((it) => it.state === "offered" && this.isMe(it.to)),
  );
  /** Those that wait for the player come first, the most urgent at the top. */
  readonly matches = computed(() =>
    (this.current.value?.matches ?? [])
      .flatMap((info) => this.ownMatch(this.withTurns(info)))
      .sort((a, b) => urgency(a) - urgency(b)),
  );
  readonly due = computed(() => this.matches.value.filter(({ dueAtMs }) => dueAtMs !== null));
  /** The tournament games to which the player has yet to come. */
  readonly calls = computed(() => this.due.value.filter(isCall));
  readonly blocked = computed(() => new Set(this.contacts("blocked").map(({ id }) => id)));
  private readonly round = signal(0);
  private aheadMs = 0;
  /** The server leaves it to a followed match's updates to say whose turn it is. */
  private readonly turns = signal<ReadonlyMap<MatchId, Turns>>(new Map());

  constructor(
    private readonly connection: Connection,
    private readonly player: ReadonlySignal<Player | null>,
  ) {}

  start(): void {
    const id = computed(() => this.player.value?.id);
    this.connection.listen((message) => {
      if ("changed" in message) this.round.value++;
      if ("update" in message) this.noteTurns(message.update.match_id, message.update.clocks);
    });
    id.subscribe(() => {
      this.current.value = null;
    });
    effect(() => {
      const [link, asker] = [this.connection.link.value, id.value, this.round.value];
      if (!link || asker === undefined) return;
      let timer: ReturnType<typeof setTimeout> | undefined;
      let isLatest = true;
      const again = (waitMs: number) => {
        if (isLatest) timer = setTimeout(() => this.round.value++, waitMs);
      };
      const told = this.turns.peek();
      // A connection's answers come in order, so an earlier one never replaces a later.
      link.ask("overview").then(
        (reply) => asker === id.peek() && again(this.adopt(unwrap(reply, "overview"), told)),
        () => again(RETRY_MS),
      );
      return () => {
        isLatest = false;
        clearTimeout(timer);
      };
    });
  }

  /** Asks again now. */
  refresh(): void {
    this.round.value = this.round.peek() + 1;
  }

  /** The server's time, which a device's own may differ from. */
  nowMs(): number {
    return Date.now() + this.aheadMs;
  }

  isMe({ id }: Player): boolean {
    return id === this.player.value?.id;
  }

  contacts(state: ContactState): Player[] {
    const all = this.current.value?.contacts ?? [];
    return all.filter((it) => it.state === state).map(({ player }) => player);
  }

  stateWith(id: PlayerId): ContactState | undefined {
    return this.current.value?.contacts.find(({ player }) => player.id === id)?.state;
  }

  private noteTurns(id: MatchId, clocks: Clock[]): void {
    if (this.current.peek()?.matches.some((it) => it.id === id && it.open)) return;
    this.turns.value = new Map(this.turns.peek()).set(id, { clocks, atMs: Date.now() });
  }

  private withTurns(info: MatchInfo): MatchInfo {
    const turns = this.turns.value.get(info.id);
    if (!turns || info.open || info.status !== "running") return info;
    const seats = info.seats.map((occupant) => {
      const { clock = { awaited: false, time_left_ms: null, missed_turns: 0 } } = occupant;
      const leftMs = turns.clocks.find(({ seat }) => seat === occupant.seat)?.remaining_ms;
      const due_at_ms = leftMs === undefined ? null : turns.atMs + this.aheadMs + leftMs;
      return clock.awaited ? occupant : { ...occupant, clock: { ...clock, due_at_ms } };
    });
    return { ...info, seats };
  }

  /** It holds the turns that were `told` before it was asked for. Gives the time until it should be asked for again. */
  private adopt(overview: Overview, told: ReadonlyMap<MatchId, Turns>): number {
    this.turns.value = new Map([...this.turns.peek()].filter(([id, it]) => told.get(id) !== it));
    this.aheadMs = overview.now_ms - Date.now();
    this.current.value = overview;
    const lasts = ({ state, expires_at_ms }: InvitationStatus) =>
      state === "offered" && expires_at_ms !== null ? expires_at_ms - overview.now_ms : REFRESH_MS;
    return Math.min(REFRESH_MS, ...overview.invitations.map(lasts));
  }

  private ownMatch(info: MatchInfo): OwnMatch[] {
    const own = info.seats.find(({ player }) => this.isMe(player));
    if (!own) return [];
    const isHeld = !own.clock?.awaited && awaited(info).length > 0;
    const waits = info.status === "running" && !isHeld;
    return [{ info, own, dueAtMs: waits ? (own.clock?.due_at_ms ?? null) : null }];
  }
}

/** Lower is more urgent. A race or a mission waits for nobody's turn, and goes on without the player. */
function urgency({ info, dueAtMs }: OwnMatch): number {
  const waitsForNobody = info.seats.every(({ clock }) => !clock?.due_at_ms);
  if (info.status === "running" && !info.open && waitsForNobody) return 0;
  return dueAtMs ?? Number.MAX_VALUE;
}

/** Whether it is a tournament's game, which the player forfeits unless they come. */
export function isCall({ info, own }: OwnMatch): boolean {
  return info.tournament !== undefined && own.clock?.awaited === true;
}

/** Those who have yet to see that a match has started. */
export function awaited({ status, seats }: MatchInfo): Occupant[] {
  return status === "running" ? seats.filter(({ clock }) => clock?.awaited) : [];
}

/** Whether it only asked one of the host's bots to fill a seat, as a city does by itself. */
export function fillsSeat({ kind, to }: InvitationStatus): boolean {
  return kind === "invitation" && to.kind === "house_bot";
}
