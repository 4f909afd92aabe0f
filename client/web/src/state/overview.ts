// Keeps the server's account of the player's matches, invitations and contacts up to date.

import { computed, effect, type ReadonlySignal, signal } from "@preact/signals";
import type {
  ContactState,
  InvitationStatus,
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
      .flatMap((info) => this.ownMatch(info))
      .sort((a, b) => urgency(a) - urgency(b)),
  );
  readonly due = computed(() => this.matches.value.filter(({ dueAtMs }) => dueAtMs !== null));
  readonly blocked = computed(() => new Set(this.contacts("blocked").map(({ id }) => id)));
  private readonly round = signal(0);
  private aheadMs = 0;

  constructor(
    private readonly connection: Connection,
    private readonly player: ReadonlySignal<Player | null>,
  ) {}

  start(): void {
    const id = computed(() => this.player.value?.id);
    this.connection.listen((message) => "changed" in message && this.round.value++);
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
      // A connection's answers come in order, so an earlier one never replaces a later.
      link.ask("overview").then(
        (reply) => asker === id.peek() && again(this.adopt(unwrap(reply, "overview"))),
        () => again(RETRY_MS),
      );
      return () => {
        isLatest = false;
        clearTimeout(timer);
      };
    });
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

  /** Gives the time until it should be asked for again. */
  private adopt(overview: Overview): number {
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

/** Those who have yet to see that a match has started. */
export function awaited({ status, seats }: MatchInfo): Occupant[] {
  return status === "running" ? seats.filter(({ clock }) => clock?.awaited) : [];
}

/** Whether it only asked one of the host's bots to fill a seat, as a city does by itself. */
export function fillsSeat({ kind, to }: InvitationStatus): boolean {
  return kind === "invitation" && to.kind === "house_bot";
}
