// Decodes a section: the vehicles' contracts in one frame.
import { type Triple, triple, ZERO } from "../maths";
import { BitReader, OUT_OF_RANGE } from "./bits";

const VERSION = 0;
const ID_ORDER = 3;
const KIND_BITS = 4;
const LARGEST = 2 ** 24;
const DEGREE = Math.PI / 180;
const SECTION_BYTES = 65_535;
export const NEWER = "the movement was written by a newer release";

export const ENTITIES = 65_536;
export const TOO_LARGE = `movement is limited to ${SECTION_BYTES} bytes at once and ${ENTITIES} entities`;

/** In the order of their numbers on the wire, from 1. */
const KINDS = ["hold", "linear", "curved", "flies", "rides"] as const;
export type Kind = (typeof KINDS)[number];

/** What else is drawn, from -128 to 127. The meaning is the game's; the last is a state. */
export type Looks = readonly [number, number, number, number, number];

export interface Contract {
  kind: Kind;
  /** The ticks from its start to its section. */
  age: number;
  /** Flips at each teleport. */
  leap: boolean;
  looks: Looks;
  /** Whole numbers of the units that `values` knows. */
  rows: Triple[];
}

const ROWS = { hold: 2, linear: 4, curved: 5, flies: 4 };
const COAST_UNITS: Triple[] = [
  [1 / 32, 1 / 32, DEGREE],
  [1 / 32, DEGREE, DEGREE],
  [1 / 32, 1 / 32, 2 * DEGREE],
  [1 / 16, 8 * DEGREE, 8 * DEGREE],
  [DEGREE / 2, 1 / 8, 1 / 4],
];
const COAST_ORDERS: Triple[] = [
  [14, 14, 8],
  [3, 4, 5],
  [8, 8, 4],
  [5, 2, 2],
  [6, 5, 4],
];
const RIDE_UNITS = [triple(() => 1 / 16), triple(() => 2 * DEGREE)];
/** The two rows of the first, the second and each later knot. */
const RIDE_ORDERS: Triple[] = [
  [14, 6, 2],
  [3, 2, 4],
  [7, 3, 1],
  [2, 2, 2],
  [2, 2, 1],
  [2, 2, 2],
];

/** A row in metres, radians and seconds. A row that a contract lacks is zero. */
export function values(kind: Kind, row: number, numbers = ZERO): Triple {
  const units = (kind === "rides" ? RIDE_UNITS[row % 2] : COAST_UNITS[row]) ?? ZERO;
  return triple((at) => numbers[at] * units[at]);
}

function orders(kind: Kind, row: number): Triple {
  return (kind === "rides" ? RIDE_ORDERS[Math.min(row, 4 + (row % 2))] : COAST_ORDERS[row]) ?? ZERO;
}

function readContract(kind: Kind, reader: BitReader): Contract {
  const age = reader.unsigned(0);
  const leap = reader.flag();
  const state = reader.signed(0);
  if (state < -128 || state > 127) throw new Error(OUT_OF_RANGE);
  const shown = reader.flag() ? reader.bits(32) : 0;
  const byte = (index: number) => (shown << (8 * index)) >> 24;
  const length = kind === "rides" ? (reader.bits(4) + 2) * 2 : ROWS[kind];
  const rows = Array.from({ length }, (_, row) =>
    reader.flag() ? triple((at) => reader.signed(orders(kind, row)[at])) : ZERO,
  );
  if (rows.flat().some((number) => Math.abs(number) > LARGEST)) throw new Error(OUT_OF_RANGE);
  return { kind, age, leap, looks: [byte(0), byte(1), byte(2), byte(3), state], rows };
}

/** What follows a section's head. */
export function openSection(bytes: Uint8Array): BitReader {
  if (bytes.length > SECTION_BYTES) throw new Error(TOO_LARGE);
  const reader = new BitReader(bytes);
  if (bytes.length > 0 && reader.unsigned(0) !== VERSION) throw new Error(NEWER);
  return reader;
}

/** Each entity's contract, or null if it has gone. Throws if `bytes` are not a section. */
export function readSection(bytes: Uint8Array): [number, Contract | null][] {
  const reader = openSection(bytes);
  const records: [number, Contract | null][] = [];
  while (!reader.done) {
    const id = reader.unsigned(ID_ORDER);
    const number = reader.bits(KIND_BITS);
    if (number > KINDS.length) throw new Error(NEWER);
    const kind = KINDS[number - 1];
    records.push([id, kind ? readContract(kind, reader) : null]);
  }
  return records;
}
