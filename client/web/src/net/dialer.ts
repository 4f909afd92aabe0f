// Opens the best transport that works, or the one that `?transport=` names.
import type { Transport } from "./transport";
import { openWebSocket } from "./websocket";
import { openWebTransport } from "./webtransport";

const OPEN_TIMEOUT_MS = 8000;
/** A network that drops UDP says nothing, so only a short wait finds it out. */
const WEBTRANSPORT_PATIENCE_MS = 1500;
/** How long reconnecting skips that wait after it was in vain. */
const WEBTRANSPORT_REST_MS = 5 * 60_000;

export class Dialer {
  private readonly forced = new URLSearchParams(location.search).get("transport");
  private restUntilMs = 0;

  async dial(certificateHashes: string[]): Promise<Transport> {
    if (this.forced === "webtransport") return openWebTransport(certificateHashes, OPEN_TIMEOUT_MS);
    const possible = this.forced !== "websocket" && "WebTransport" in globalThis;
    if (!possible || performance.now() < this.restUntilMs) return openWebSocket(OPEN_TIMEOUT_MS);
    try {
      return await openWebTransport(certificateHashes, WEBTRANSPORT_PATIENCE_MS);
    } catch {
      const socket = await openWebSocket(OPEN_TIMEOUT_MS);
      // Only now is it clear that the transport was at fault, and not the server.
      this.restUntilMs = performance.now() + WEBTRANSPORT_REST_MS;
      return socket;
    }
  }
}
