import { within } from "./deadline";
import type { Transport } from "./transport";

export async function openWebSocket(timeoutMs: number): Promise<Transport> {
  const scheme = location.protocol === "https:" ? "wss" : "ws";
  const socket = new WebSocket(`${scheme}://${location.host}/ws`);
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
    listen(receive) {
      socket.addEventListener("message", (event) => receive(event.data));
      return closed;
    },
    close: () => socket.close(),
  };
}
