import type { ClientMessage, Request, ServerMessage } from "../../src/generated/protocol";
import type { Datagram, Transport } from "../../src/net/transport";

/** A transport whose far end is the test. */
export class Wire implements Transport {
  readonly name = "WebSocket";
  readonly sent: ClientMessage[] = [];
  readonly datagrams: Datagram[] = [];
  closed = false;
  deliverDatagram = (_: Datagram) => {};
  private receive = (_: string) => {};
  private end = () => {};

  send(text: string): void {
    this.sent.push(JSON.parse(text));
  }

  sendDatagram(bytes: Datagram): void {
    this.datagrams.push(bytes);
  }

  listen(
    receive: (text: string) => void,
    receiveDatagram: (bytes: Datagram) => void,
  ): Promise<void> {
    this.deliverDatagram = receiveDatagram;
    this.receive = receive;
    return new Promise((resolve) => {
      this.end = resolve;
    });
  }

  close(): void {
    this.closed = true;
    this.end();
  }

  deliver(message: ServerMessage): void {
    this.receive(JSON.stringify(message));
  }

  /** The requests so far, without the pings. */
  requests(): { id: number; request: Request }[] {
    return this.sent.flatMap((message) =>
      "request" in message && message.request.request !== "ping" ? [message.request] : [],
    );
  }

  latest(): { id: number; request: Request } {
    const latest = this.requests().at(-1);
    if (!latest) throw new Error("nothing was asked");
    return latest;
  }
}

/** Gives a connection a new wire for each attempt, and keeps them all. */
export class Exchange {
  readonly wires: Wire[] = [];

  readonly dial = async (): Promise<Wire> => {
    this.wires.push(new Wire());
    return this.wire;
  };

  get wire(): Wire {
    const wire = this.wires.at(-1);
    if (!wire) throw new Error("nothing was dialled");
    return wire;
  }
}
