// The transport over a WebSocket.
import { within } from "./deadline";
import { nodes } from "./nodes";
import type { Transport } from "./transport";

/** With more than this unsent, a datagram would be stale by the time that it left. */
const BACKLOG_BYTES = 1024;

export async function openWebSocket(timeoutMs: number): Promise<Transport> {
  const scheme = location.protocol === "https:" ? "wss" : "ws";
  const socket = new WebSocket(`${scheme}://${nodes.origin.host}/ws`);
  socket.binaryType = "arraybuffer";
  const closed = new Promise<void>((resolve) => socket.addEventListener("close", () => resolve()));
  const opening = new Promise((resolve, reject) => {
    socket.addEventListener("open", resolve);
    closed.then(() => reject(new Error("The WebSocket was refused.")));
  });
  await within(timeoutMs, opening, () => socket.close());
  return {
    name: "WebSocket",
    send(text) {
      if (socket.readyState === WebSocket.OPEN) socket.send(text);
    },
    sendDatagram(bytes) {
      const clear = socket.readyState === WebSocket.OPEN && socket.bufferedAmount <= BACKLOG_BYTES;
      if (clear) socket.send(bytes);
    },
    listen(receive, receiveDatagram) {
      socket.addEventListener("message", ({ data }) =>
        typeof data === "string" ? receive(data) : receiveDatagram(new Uint8Array(data)),
      );
      return closed;
    },
    close: () => socket.close(),
  };
}
