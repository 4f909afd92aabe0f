// Decodes a crowd's section: the contracts of figures on foot in one frame.
import type { Point } from "../../maths";
import type { BitReader } from "../bits";
import { type Looks, NEWER, openSection } from "../section";

export type Motion =
  | { kind: "hold" }
  /** It stops after `reachM`, which the sender has found free of walls. */
  | { kind: "linear"; velocity: Point; reachM: number }
  | { kind: "walks"; speedMps: number; corners: readonly Point[] }
  | { kind: "follows"; leader: number; offset: Point };

/** It is `offset` from the next of the corners that the receiver has, after which come `later`. */
interface WalksOn {
  kind: "walks on";
  speedMps: number;
  later: number;
  offset: Point;
}

export interface Entry {
  /** The ticks from its start to its section. */
  age: number;
  looks: Looks;
  from: Point;
  motion: Motion | WalksOn;
}

/** In the order of their numbers on the wire. */
const KINDS = ["gone", "hold", "linear", "walks", "walks on", "follows"] as const;
const PLAIN: Looks = [0, 0, 0, 0, 0];
const REACH_M = 48;
const [ID_ORDER, KIND_BITS, CORNER_BITS] = [12, 3, 4];

/** A unit, and the order of the code of a number of them. */
type Code = readonly [number, number];
const PLACE: Code = [1 / 8, 14];
const NEARBY: Code = [1 / 8, 7];
const LEG: Code = [1 / 4, 7];
const VELOCITY: Code = [1 / 32, 6];
const SPEED: Code = [1 / 32, 7];

function readEntry(reader: BitReader, id: number): Entry | null {
  const kind = KINDS[reader.bits(KIND_BITS)];
  if (!kind) throw new Error(NEWER);
  if (kind === "gone") return null;
  const number = ([unit, order]: Code) => reader.signed(order) * unit;
  const point = (code: Code): Point => [number(code), number(code)];
  const look = () => reader.signed(1);
  const age = reader.unsigned(1);
  const looks: Looks = reader.flag() ? [look(), look(), look(), look(), look()] : PLAIN;
  const from: Point = kind === "walks on" ? [0, 0] : point(PLACE);
  const entry = (motion: Entry["motion"]) => ({ age, looks, from, motion });

  if (kind === "hold") return entry({ kind });
  if (kind === "linear") {
    return entry({
      kind,
      velocity: point(VELOCITY),
      reachM: reader.flag() ? number(LEG) : REACH_M,
    });
  }
  if (kind === "follows") {
    return entry({ kind, leader: id - reader.unsigned(2), offset: point(NEARBY) });
  }
  const [speedMps, later, offset] = [number(SPEED), reader.bits(CORNER_BITS), point(NEARBY)];
  if (kind === "walks on") return entry({ kind, speedMps, later, offset });
  let corner: Point = [from[0] - offset[0], from[1] - offset[1]];
  const corners = [corner];
  while (corners.length <= later) {
    corner = [corner[0] + number(LEG), corner[1] + number(LEG)];
    corners.push(corner);
  }
  return entry({ kind, speedMps, corners });
}

/** Each figure's entry, or null if it has gone. Throws if `bytes` are not a section. */
export function readEntries(bytes: Uint8Array): [number, Entry | null][] {
  const reader = openSection(bytes);
  const entries: [number, Entry | null][] = [];
  while (!reader.done) {
    const id = reader.unsigned(ID_ORDER);
    entries.push([id, readEntry(reader, id)]);
  }
  return entries;
}
