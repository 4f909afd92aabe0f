// Speaks the protocol on one transport, from the hello to the end.
import type { ClientMessage, Reply, Request, ServerMessage } from "../generated/protocol";
import { nodes } from "./nodes";
import { Refusal } from "./refusal";
import type { Datagram, Transport } from "./transport";

/** Version 2 knows Carcassonne's expansions and ways to draw, and only it may sit in such a match. */
const VERSIONS = { min_version: 1, max_version: 2 };
/** A server is given up sooner where there is another node to go on at. */
const PINGS = {
  alone: { everyMs: 3000, timeoutMs: 7000, looks: 1 },
  clustered: { everyMs: 700, timeoutMs: 2000, looks: 1 },
  probation: { everyMs: 1000, timeoutMs: 3000, looks: 8 },
};
/** A transport that another could replace is watched closely for this long. */
const PROBATION_MS = 15_000;
const JUDGING_MS = 250;
const CHANNELS = 256;

interface Pending {
  resolve(reply: Reply): void;
  reject(error: Error): void;
}

interface LinkEvents {
  /** A message that answers no request. */
  message(message: ServerMessage): void;
  roundTrip(ms: number): void;
}

export class Link {
  /** Settles at the end, with the server's goodbye if it said one. */
  readonly ended: Promise<Refusal | null>;
  /** Whether it ended because the server named another node. */
  redirected = false;
  private readonly pending = new Map<number, Pending>();
  private readonly channels = new Map<number, (bytes: Datagram) => void>();
  private nextId = 1;
  private nextChannel = 0;
  private open = true;
  private heard = false;
  private readonly openedMs = performance.now();
  private timer: ReturnType<typeof setTimeout> | undefined;
  private announceEnd: (goodbye: Refusal | null) => void = () => {};

  constructor(
    readonly transport: Transport,
    private readonly events: LinkEvents,
  ) {
    this.ended = new Promise((resolve) => {
      this.announceEnd = resolve;
    });
    const receive = (text: string) => this.receive(JSON.parse(text));
    const route = (bytes: Datagram) => this.channels.get(bytes[0] ?? -1)?.(bytes);
    transport.listen(receive, route).then(() => (this.heard ? this.close() : this.giveUp()));
    this.send({ hello: VERSIONS });
    this.ping();
  }

  ask(request: Request): Promise<Reply> {
    if (!this.open) return Promise.reject(lost());
    const id = this.nextId++;
    return new Promise((resolve, reject) => {
      this.pending.set(id, { resolve, reject });
      this.send({ request: { id, request } });
    });
  }

  /**
   * Picks a channel for a watch, and hands `receive` its datagrams until it is freed. Channels come
   * in turn, so that a late datagram is not taken for one of the next watch.
   */
  openChannel(receive: (bytes: Datagram) => void): { channel: number; free(): void } {
    const channel = this.nextChannel++ % CHANNELS;
    this.channels.set(channel, receive);
    return { channel, free: () => this.channels.delete(channel) };
  }

  /** Ends at once: a dead transport may take minutes to notice by itself. */
  close(goodbye: Refusal | null = null): void {
    if (!this.open) return;
    this.open = false;
    clearTimeout(this.timer);
    this.transport.close();
    for (const { reject } of this.pending.values()) reject(goodbye ?? lost());
    this.pending.clear();
    this.channels.clear();
    this.announceEnd(goodbye);
  }

  private send(message: ClientMessage): void {
    this.transport.send(JSON.stringify(message));
  }

  private receive(message: ServerMessage): void {
    if (!this.open) return;
    this.heard = true;
    if ("reply" in message) {
      this.take(message.reply.id)?.resolve(message.reply.reply);
    } else if ("rejected" in message) {
      this.take(message.rejected.id)?.reject(new Refusal(message.rejected.rejection));
    } else if ("goodbye" in message) {
      this.close(new Refusal(message.goodbye));
    } else if ("nodes" in message) {
      nodes.known = message.nodes;
    } else if ("redirect" in message) {
      nodes.prefer(message.redirect.address);
      this.redirected = true;
      this.close();
    } else {
      this.events.message(message);
    }
  }

  private take(id: number): Pending | undefined {
    const pending = this.pending.get(id);
    this.pending.delete(id);
    return pending;
  }

  private get isYoung(): boolean {
    return performance.now() - this.openedMs < PROBATION_MS;
  }

  private get pace() {
    if (nodes.known.length > 1) return PINGS.clustered;
    return this.transport.stalled && this.isYoung ? PINGS.probation : PINGS.alone;
  }

  private giveUp(): void {
    if (this.open) this.transport.stalled?.(this.isYoung);
    this.close();
  }

  private async ping(): Promise<void> {
    const sentMs = performance.now();
    const { timeoutMs, looks } = this.pace;
    // A page that was busy reads what has come before it judges, so the wait ends in short steps.
    const look = (left: number) => {
      if (left === 0) this.giveUp();
      else this.timer = setTimeout(() => look(left - 1), JUDGING_MS);
    };
    this.timer = setTimeout(() => look(looks), timeoutMs - looks * JUDGING_MS);
    // A refusal proves the link alive as well as a reply does.
    await this.ask("ping").catch(() => {});
    if (!this.open) return;
    clearTimeout(this.timer);
    this.events.roundTrip(performance.now() - sentMs);
    this.timer = setTimeout(() => this.ping(), this.pace.everyMs);
  }
}

function lost(): Error {
  return new Error("The connection to the server was lost.");
}
