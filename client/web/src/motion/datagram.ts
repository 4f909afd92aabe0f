// The datagrams of a real-time match. `docs/real-time.md` gives the bytes.

import { clamp, triple } from "../maths";
import { Cursor, varint } from "./cursor";
import type { Pose } from "./forecast";
import type { Steering } from "./steering";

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
  /** The own entity, and how many beats ago its latest input was meant for (0 if it had none). */
  own: { pose: Pose; inputAge: number } | null;
  truth: Map<number, Pose> | null;
  section: Uint8Array;
}

/** A set of beats, which remembers the 32 up to its newest. */
export class Beats {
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
  acks: Beats;
  leadUs: number;
  /** The newest first, within 16 beats in a row. */
  inputs: readonly { beat: number; controls: C }[];
}

function readPose(cursor: Cursor): Pose {
  const position = triple(() => {
    const folded = cursor.varint();
    return ((folded >>> 1) ^ -(folded & 1)) / STEPS_PER_M;
  });
  const velocity = triple(() => cursor.int16() / STEPS_PER_MPS);
  const [yaw, pitch, roll] = triple(() => cursor.int16() / STEPS_PER_RADIAN);
  const looks = [...triple(() => cursor.int8()), cursor.int8(), cursor.int8()] as const;
  return { position, velocity, yaw, pitch, roll, looks };
}

/** The frame in a whole datagram, or `null` if that is on another channel. Throws if malformed. */
export function readFrame(bytes: Uint8Array, channel: number): Frame | null {
  if (bytes.length > DATAGRAM_BYTES) {
    throw new Error(`a datagram is at most ${DATAGRAM_BYTES} bytes`);
  }
  if (bytes[0] !== channel) return null;
  const cursor = new Cursor(bytes.subarray(1), "the datagram is malformed");
  const flags = cursor.byte();
  if (flags >= TRUTH << 1) cursor.fail("it has a part that is unknown");
  const part = <T>(flag: number, read: () => T) => (flags & flag ? read() : null);
  const span = () => cursor.byte() * SPAN_UNIT_US;
  const entity = () => [cursor.varint(), readPose(cursor)] as const;

  const beat = cursor.beat();
  const waitMs = part(WAIT, () => cursor.varint()) ?? 0;
  const timing = part(TIMING, () => ({ roundTripUs: span(), leadUs: span() }));
  part(CORRECTION, () => cursor.block());
  const own = part(OWN, () => ({ pose: readPose(cursor), inputAge: cursor.varint() }));
  const truth = part(TRUTH, () => new Map(Array.from({ length: cursor.byte() }, entity)));
  return { beat, waitMs, timing, own, truth, section: cursor.rest() };
}

export function writeReport<C>(
  report: Report<C>,
  steering: Steering<C>,
  channel: number,
): Uint8Array<ArrayBuffer> {
  const { stampMs, acks, leadUs, inputs } = report;
  // A Uint8Array keeps the low eight bits of each number.
  const bytes = [channel, stampMs, stampMs >> 8, ...varint(acks.newest)];
  bytes.push(...[0, 8, 16, 24].map((shift) => acks.bits >> shift));
  inputs.forEach(({ beat, controls }, index) => {
    const later = inputs[index - 1];
    const written = steering.write(controls, later?.controls);
    if (later) bytes.push(((later.beat - beat - 1) << 4) | written.bits);
    else bytes.push(clamp(Math.round(leadUs / SPAN_UNIT_US), 0, 255), ...varint(beat));
    bytes.push(...written.bytes);
  });
  return Uint8Array.from(bytes);
}
