// A way to a server that holds back all that passes, in both directions.
import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

/** Gives the origin that leads to `target` with this round trip, and a way to close it. */
export async function slowLink(target: string, roundTripMs: number) {
  const { hostname, port } = new URL(target);
  const carry = (from: Socket, to: Socket) => {
    const later = (deed: () => void) => setTimeout(deed, roundTripMs / 2);
    from.setNoDelay();
    from.on("data", (bytes) => later(() => to.write(bytes)));
    from.on("close", () => later(() => to.end()));
    from.on("error", () => from.destroy());
  };
  const server = createServer((near) => {
    const far = connect(Number(port), hostname);
    carry(near, far);
    carry(far, near);
  });
  await once(server.listen(0, hostname), "listening");
  const origin = `http://${hostname}:${(server.address() as AddressInfo).port}`;
  return { origin, close: () => server.close() };
}
