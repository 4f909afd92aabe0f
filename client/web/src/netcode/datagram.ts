// Reads and writes the datagrams of a real-time match. `docs/real-time.md` gives the bytes.
import { clamp, triple } from "../maths";
import { ByteReader, varint } from "./bytes";
import type { Pose } from "./extrapolation";
import type { InputCodec } from "./input-codec";

const DATAGRAM_BYTES = 1100;
/** Round trips and leads travel as one byte of these. */
const SPAN_UNIT_US = 4000;
const [WAIT, TIMING, CORRECTION, OWN, TRUTH] = [1, 2, 4, 8, 16];
const STEPS_PER_M = 512;
const STEPS_PER_MPS = 128;
const STEPS_PER_RADIAN = 65536 / (2 * Math.PI);

/** What the server has measured of the link. */
export interface Timing {
  roundTripUs: number;
  /** How long before a beat's frame would arrive the client should turn to that beat's input. */
  leadUs: number;
}

/** The match at the beginning of one beat. */
export interface Frame {
  beat: number;
  /** How long the match will stand still before this beat begins. */
  waitMs: number;
  timing: Timing | null;
  own: Pose | null;
  truth: Map<number, Pose> | null;
  section: Uint8Array;
}

/** A set of beats, which remembers the 32 up to its newest. */
export class AckWindow {
  newest = 0;
  /** Bit `i` stands for beat `newest - i`. */
  bits = 0;

  has(beat: number): boolean {
    return (this.bits & this.bit(beat)) !== 0;
  }

  add(beat: number): void {
    if (beat > this.newest) {
      this.bits = beat - this.newest < 32 ? this.bits << (beat - this.newest) : 0;
      this.newest = beat;
    }
    this.bits |= this.bit(beat);
  }

  private bit(beat: number): number {
    const age = this.newest - beat;
    return age >= 0 && age < 32 ? 1 << age : 0;
  }
}

/** What a client has received, and what it wants to do. */
export interface Report<C> {
  /** The match's time as the client hears it, which is one trip old. */
  stampMs: number;
  acks: AckWindow;
  leadUs: number;
  /** The newest first, within 16 beats in a row. */
  inputs: readonly { beat: number; controls: C }[];
}

function readPose(reader: ByteReader): Pose {
  const position = triple(() => {
    const folded = reader.varint();
    return ((folded >>> 1) ^ -(folded & 1)) / STEPS_PER_M;
  });
  const velocity = triple(() => reader.int16() / STEPS_PER_MPS);
  const [yaw, pitch, roll] = triple(() => reader.int16() / STEPS_PER_RADIAN);
  const looks = [...triple(() => reader.int8()), reader.int8(), reader.int8()] as const;
  return { position, velocity, yaw, pitch, roll, looks };
}

/** The frame in a whole datagram, or `null` if that is on another channel. Throws if malformed. */
export function readFrame(bytes: Uint8Array, channel: number): Frame | null {
  if (bytes.length > DATAGRAM_BYTES) {
    throw new Error(`a datagram is at most ${DATAGRAM_BYTES} bytes`);
  }
  if (bytes[0] !== channel) return null;
  const reader = new ByteReader(bytes.subarray(1), "the datagram is malformed");
  const flags = reader.byte();
  if (flags >= TRUTH << 1) reader.fail("it has a part that is unknown");
  const part = <T>(flag: number, read: () => T) => (flags & flag ? read() : null);
  const span = () => reader.byte() * SPAN_UNIT_US;
  const entity = () => [reader.varint(), readPose(reader)] as const;

  const beat = reader.beat();
  const waitMs = part(WAIT, () => reader.varint()) ?? 0;
  const timing = part(TIMING, () => ({ roundTripUs: span(), leadUs: span() }));
  part(CORRECTION, () => reader.block());
  const own = part(OWN, () => readPose(reader));
  // The age of the latest input, for which this client has no use.
  part(OWN, () => reader.varint());
  const truth = part(TRUTH, () => new Map(Array.from({ length: reader.byte() }, entity)));
  return { beat, waitMs, timing, own, truth, section: reader.rest() };
}

export function writeReport<C>(
  report: Report<C>,
  codec: InputCodec<C>,
  channel: number,
): Uint8Array<ArrayBuffer> {
  const { stampMs, acks, leadUs, inputs } = report;
  // A Uint8Array keeps the low eight bits of each number.
  const bytes = [channel, stampMs, stampMs >> 8, ...varint(acks.newest)];
  bytes.push(...[0, 8, 16, 24].map((shift) => acks.bits >> shift));
  inputs.forEach(({ beat, controls }, index) => {
    const later = inputs[index - 1];
    const written = codec.write(controls, later?.controls);
    if (later) bytes.push(((later.beat - beat - 1) << 4) | written.bits);
    else bytes.push(clamp(Math.round(leadUs / SPAN_UNIT_US), 0, 255), ...varint(beat));
    bytes.push(...written.bytes);
  });
  return Uint8Array.from(bytes);
}
