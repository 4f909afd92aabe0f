type TransportName = "WebTransport" | "WebSocket";

export type Datagram = Uint8Array<ArrayBuffer>;

/** An open, ordered channel of JSON texts, and beside it one of datagrams, which may be lost. */
export interface Transport {
  readonly name: TransportName;
  send(text: string): void;
  sendDatagram(bytes: Datagram): void;
  /** Hands on all that arrives, and settles when the channel has ended for any reason. */
  listen(
    receive: (text: string) => void,
    receiveDatagram: (bytes: Datagram) => void,
  ): Promise<void>;
  close(): void;
}
