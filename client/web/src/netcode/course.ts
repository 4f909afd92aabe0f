// Reads a course: terrain, a closed path of evenly spaced points, and the game's details.
import { mix, type Point } from "../maths";
import { Terrain } from "./terrain";

const VERSION = 1;
const LENGTH_BYTES = 4;
const FEWEST_POINTS = 16;

interface Header {
  version: number;
  columns: number;
  cell_m: number;
  base_m: number;
  unit_m: number;
  path: Point[];
  details: unknown;
}

function isPoint(point: unknown): boolean {
  return Array.isArray(point) && point.length === 2 && point.every(Number.isFinite);
}

export class Course {
  /** The way once round, as on a map. */
  readonly lengthM: number;
  private readonly stepM: number;

  constructor(
    readonly terrain: Terrain,
    readonly path: readonly Point[],
    /** The game's own facts, such as where the checkpoints are. */
    readonly details: unknown,
  ) {
    if (!Array.isArray(path) || path.length < FEWEST_POINTS || !path.every(isPoint)) {
      throw new Error(`a path has at least ${FEWEST_POINTS} points`);
    }
    this.lengthM = path.reduce((sum: number, [x, y], index) => {
      const [nextX, nextY] = this.point(index + 1);
      return sum + Math.hypot(nextX - x, nextY - y);
    }, 0);
    this.stepM = this.lengthM / path.length;
  }

  /** Reads a match's scenery, as `Course::to_bytes` writes it. Throws if it is anything else. */
  static fromBytes(bytes: Uint8Array): Course {
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const end = LENGTH_BYTES + (bytes.length < LENGTH_BYTES ? 0 : view.getUint32(0, true));
    if (end > bytes.length || (bytes.length - end) % 2 !== 0) {
      throw new Error("that is not a course, or only part of one");
    }
    const header: Header = JSON.parse(new TextDecoder().decode(bytes.subarray(LENGTH_BYTES, end)));
    if (header.version > VERSION) throw new Error("the course was made by a newer release");
    const levels = new Uint16Array((bytes.length - end) / 2).map((_, index) =>
      view.getUint16(end + 2 * index, true),
    );
    const { columns, cell_m, base_m, unit_m, path, details } = header;
    return new Course(new Terrain(columns, cell_m, base_m, unit_m, levels), path, details);
  }

  /** The path's direction, as a unit vector: that of the chord from a step before to a step after. */
  direction(alongM: number): Point {
    const [from, to] = [this.centre(alongM - this.stepM), this.centre(alongM + this.stepM)];
    const length = Math.hypot(to[0] - from[0], to[1] - from[1]) || 1;
    return [(to[0] - from[0]) / length, (to[1] - from[1]) / length];
  }

  /** The point `alongM` from the path's first, wrapping round, and `leftM` to the left of it. */
  place(alongM: number, leftM = 0): Point {
    const [[x, y], [east, north]] = [this.centre(alongM), this.direction(alongM)];
    return [x - north * leftM, y + east * leftM];
  }

  private point(index: number): Point {
    return this.path[index % this.path.length] ?? [0, 0];
  }

  private centre(alongM: number): Point {
    const steps = (((alongM % this.lengthM) + this.lengthM) % this.lengthM) / this.stepM;
    const [from, to] = [this.point(Math.floor(steps)), this.point(Math.floor(steps) + 1)];
    return [mix(from[0], to[0], steps % 1), mix(from[1], to[1], steps % 1)];
  }
}
