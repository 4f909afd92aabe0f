// A transport: an ordered channel of JSON texts, and one of datagrams that may be lost.

export type Datagram = Uint8Array<ArrayBuffer>;

export interface Transport {
  readonly name: "WebTransport" | "WebSocket";
  send(text: string): void;
  sendDatagram(bytes: Datagram): void;
  /** Hands on all that arrives, and settles when the channel has ended for any reason. */
  listen(
    receive: (text: string) => void,
    receiveDatagram: (bytes: Datagram) => void,
  ): Promise<void>;
  close(): void;
  /** Hears that it has stopped answering, and whether `early` on. Set where another could replace it. */
  readonly stalled?: (early: boolean) => void;
}
