// Opens the best transport that works, or the one that `?transport=` names.
import { nodes } from "./nodes";
import type { Transport } from "./transport";
import { openWebSocket } from "./websocket";
import { openWebTransport } from "./webtransport";

const OPEN_TIMEOUT_MS = 8000;
/** A network that drops UDP says nothing, so only a short wait finds it out. */
const WEBTRANSPORT_PATIENCE_MS = 1500;
/** How long reconnecting skips WebTransport after it has failed, and how long a stall is remembered. */
const WEBTRANSPORT_REST_MS = 5 * 60_000;

/** A WebTransport session that opened and then stopped answering, as Safari's can. */
interface Stall {
  host: string;
  atMs: number;
  /** Whether it came soon after the opening. */
  early: boolean;
  /** Whether there was another shortly before. */
  repeated: boolean;
}

export class Dialer {
  private readonly forced = new URLSearchParams(location.search).get("transport");
  private restUntilMs = 0;
  private stall: Stall | null = null;

  async dial(certificateHashes: string[]): Promise<Transport> {
    if (this.forced === "webtransport") return openWebTransport(certificateHashes, OPEN_TIMEOUT_MS);
    const possible = this.forced !== "websocket" && "WebTransport" in globalThis;
    if (!possible || performance.now() < this.restUntilMs) return openWebSocket(OPEN_TIMEOUT_MS);
    if (this.suspectsWebTransport()) return this.fallBack();
    const { host } = nodes.origin;
    try {
      const transport = await openWebTransport(certificateHashes, WEBTRANSPORT_PATIENCE_MS);
      return { ...transport, stalled: (early) => this.noteStall(host, early) };
    } catch {
      return this.fallBack();
    }
  }

  /** The server does not answer over TCP either, so a stall was not the transport's fault. */
  serverUnreachable(): void {
    this.stall = null;
  }

  /** One stall of a session that had long worked, or at a node since left, is likelier a crash. */
  private suspectsWebTransport(): boolean {
    const { stall } = this;
    return stall !== null && (stall.repeated || (stall.early && stall.host === nodes.origin.host));
  }

  private noteStall(host: string, early: boolean): void {
    const atMs = performance.now();
    const repeated = this.stall !== null && atMs - this.stall.atMs < WEBTRANSPORT_REST_MS;
    this.stall = { host, atMs, early, repeated };
  }

  private async fallBack(): Promise<Transport> {
    this.stall = null;
    const socket = await openWebSocket(OPEN_TIMEOUT_MS);
    // Only now is it clear that the transport was at fault, and not the server.
    this.restUntilMs = performance.now() + WEBTRANSPORT_REST_MS;
    return socket;
  }
}
