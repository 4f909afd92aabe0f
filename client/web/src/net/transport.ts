export type TransportName = "WebTransport" | "WebSocket";

/** An open, ordered channel of JSON texts. */
export interface Transport {
  readonly name: TransportName;
  send(text: string): void;
  /** Hands each text to `receive`, and settles when the channel has ended for any reason. */
  listen(receive: (text: string) => void): Promise<void>;
  close(): void;
}
