import type { Detail } from "../generated/protocol";
import { Cockpit, type CockpitOptions } from "../motion/cockpit";
import type { Receiver } from "../motion/roster";
import type { Link } from "../net/link";
import type { Datagram } from "../net/transport";
import type { MatchFeed } from "./feed";

/** The game's side of a watch: it gives the inputs, and hears of the traffic. */
interface Pilot<C> {
  /** The input for the beat that is due. */
  controls(nowMs: number): C;
  /** A frame of so many bytes has been taken. */
  heard(bytes: number, nowMs: number): void;
  sent?(bytes: number, nowMs: number): void;
}

/** The movement of a real-time match on one link: it carries a cockpit's datagrams, and times it. */
export class Watch<S extends Receiver, C> {
  readonly cockpit: Cockpit<S, C>;
  /** Fails if the server refuses the watch, or the link ends first. */
  readonly accepted: Promise<unknown>;
  private readonly tuned: { channel: number; free(): void };
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    feed: MatchFeed,
    private readonly link: Link,
    detail: Exclude<Detail, "predicted">,
    options: Omit<CockpitOptions<S, C>, "channel" | "fast">,
    private readonly pilot: Pilot<C>,
  ) {
    this.tuned = link.openChannel((bytes) => this.receive(bytes));
    const { channel } = this.tuned;
    this.cockpit = new Cockpit({ ...options, channel, fast: feed.info.peek()?.fast ?? false });
    const watch = { match_id: feed.id, seat: options.seat, channel, detail };
    this.accepted = link.ask({ watch });
  }

  close(): void {
    clearTimeout(this.timer);
    this.tuned.free();
    this.link.ask({ unwatch: { channel: this.tuned.channel } }).catch(() => {});
  }

  private receive(bytes: Datagram): void {
    const nowMs = performance.now();
    try {
      this.cockpit.handleDatagram(bytes, nowMs);
    } catch {
      // It is as good as lost, and what it held comes again.
      return;
    }
    this.pilot.heard(bytes.length, nowMs);
    this.pump();
  }

  private pump(): void {
    const { cockpit, pilot } = this;
    const nowMs = performance.now();
    if (cockpit.pollBeat(nowMs) !== null) cockpit.handleInput(pilot.controls(nowMs), nowMs);
    const datagram = cockpit.pollDatagram(nowMs);
    if (datagram) {
      this.link.transport.sendDatagram(datagram);
      pilot.sent?.(datagram.length, nowMs);
    }
    clearTimeout(this.timer);
    const dueMs = cockpit.pollTimeout();
    if (dueMs !== null) this.timer = setTimeout(() => this.pump(), Math.ceil(dueMs - nowMs));
  }
}
