// Puts messages behind their lengths, and cuts a stream into them again.
import { RESPONSE_BYTES } from "../generated/protocol";

const HEADER_BYTES = 4;

/** `text` behind its length in bytes, as a big-endian u32. */
export function frame(text: string): Uint8Array {
  const body = new TextEncoder().encode(text);
  const bytes = new Uint8Array(HEADER_BYTES + body.length);
  new DataView(bytes.buffer).setUint32(0, body.length);
  bytes.set(body, HEADER_BYTES);
  return bytes;
}

/** Cuts a stream into frames, wherever its chunks happen to end. */
export class FrameReader {
  private held = new Uint8Array(0);
  private readonly decoder = new TextDecoder();

  /** The frames that `chunk` completes. Throws if one claims to be longer than the limit. */
  push(chunk: Uint8Array): string[] {
    let bytes = new Uint8Array(this.held.length + chunk.length);
    bytes.set(this.held);
    bytes.set(chunk, this.held.length);
    const frames = [];
    while (bytes.length >= HEADER_BYTES) {
      const length = new DataView(bytes.buffer, bytes.byteOffset).getUint32(0);
      if (length > RESPONSE_BYTES) throw new Error(`a frame of ${length} bytes is too long`);
      const end = HEADER_BYTES + length;
      if (bytes.length < end) break;
      frames.push(this.decoder.decode(bytes.subarray(HEADER_BYTES, end)));
      bytes = bytes.subarray(end);
    }
    this.held = bytes;
    return frames;
  }
}
