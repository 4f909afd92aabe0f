// The transport over WebTransport.
import { within } from "./deadline";
import { FrameReader, frame } from "./frames";
import { nodes } from "./nodes";
import type { Datagram, Transport } from "./transport";

type Bytes = ReadableStream<Uint8Array>;

/** Chromium keeps one unread datagram unless told, and several come while a picture is drawn. */
const UNREAD_DATAGRAMS = 32;
/** It also hands on one at a time unless told, which is one a picture: too few on a slow machine. */
const UNSENT_DATAGRAMS = 8;
const UNSENT_DATAGRAM_MS = 200;

export async function openWebTransport(hashes: string[], timeoutMs: number): Promise<Transport> {
  const { hostname, port: given, protocol } = nodes.origin;
  // `localhost` may resolve to ::1, and UDP would not go on to try 127.0.0.1. A certificate that is
  // not pinned is for the name, though.
  const host = hostname === "localhost" && hashes.length > 0 ? "127.0.0.1" : hostname;
  const port = given || (protocol === "https:" ? 443 : 80);
  const pins = hashes.map((hash) => ({ algorithm: "sha-256", value: fromHex(hash) }));
  const options = pins.length > 0 ? { serverCertificateHashes: pins } : {};
  const link = new WebTransport(`https://${host}:${port}/wt`, options);
  const close = () => link.close();
  // The end shows on the streams too, after whatever they still hold: a goodbye, above all.
  link.closed.catch(() => {});

  const opening = link.ready.then(() => link.createBidirectionalStream());
  const commands = await within(timeoutMs, opening, close);
  const writer = commands.writable.getWriter();
  const { datagrams } = link;
  // The standard has renamed both sizes, and browsers know one name or the other.
  Object.assign(datagrams, {
    incomingHighWaterMark: UNREAD_DATAGRAMS,
    incomingMaxBufferedDatagrams: UNREAD_DATAGRAMS,
    outgoingHighWaterMark: UNSENT_DATAGRAMS,
    outgoingMaxBufferedDatagrams: UNSENT_DATAGRAMS,
    outgoingMaxAge: UNSENT_DATAGRAM_MS,
  });
  const datagramWriter = outlet(datagrams).getWriter();
  return {
    name: "WebTransport",
    send(text) {
      writer.write(frame(text)).catch(close);
    },
    sendDatagram(bytes) {
      // The writer's own queue has no bound and no age, so what waits there would delay all the rest.
      if ((datagramWriter.desiredSize ?? 0) > 0) datagramWriter.write(bytes).catch(() => {});
    },
    async listen(receive, receiveDatagram) {
      drain<Datagram>(datagrams.readable, receiveDatagram).catch(() => {});
      const readMail = (stream: Bytes) => readFrames(stream, receive).catch(() => {});
      drain<Bytes>(link.incomingUnidirectionalStreams, readMail).catch(() => {});
      await readFrames(commands.readable, receive).catch(close);
    },
    close,
  };
}

/** Browsers follow different drafts of the standard here. */
function outlet(datagrams: { writable: WritableStream; createWritable?(): WritableStream }) {
  return datagrams.createWritable?.() ?? datagrams.writable;
}

function readFrames(stream: Bytes, receive: (text: string) => void): Promise<void> {
  const frames = new FrameReader();
  return drain(stream, (chunk) => {
    for (const text of frames.push(chunk)) receive(text);
  });
}

async function drain<T>(stream: ReadableStream<T>, take: (item: T) => void): Promise<void> {
  const reader = stream.getReader();
  for (let next = await reader.read(); !next.done; next = await reader.read()) take(next.value);
}

function fromHex(hex: string): Uint8Array<ArrayBuffer> {
  return Uint8Array.from(hex.match(/../g) ?? [], (pair) => Number.parseInt(pair, 16));
}
