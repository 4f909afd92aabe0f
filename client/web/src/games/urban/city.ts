// Reads a map, and casts lines on it. Points are metres from its south-west corner.
import { type Details, GROUNDS, type Ground, type MapFile } from "../../generated/urban";
import { distance, moved, type Point } from "../../maths";
import type { Walls } from "../../netcode/crowd/scene";

const HEAD = "bastide map 1\n";
/** A run is its length times this, plus the number of its ground. */
const RUN = 32;
/** A line that meets a wall stops this share of a cell short of it. */
const SHORT = 0.1;
const SOLID = GROUNDS.map(({ solid }) => solid);
const OPAQUE = GROUNDS.map(({ opaque }) => opaque);

/** West, south, east and north. */
export type Box = readonly [number, number, number, number];

export interface Shape {
  ground: Ground;
  /** 0 if its lines are rings to fill. */
  widthM: number;
  lines: Point[][];
  box: Box;
}

function unpacked(steps: number[]): Point[] {
  let [x, y] = [0, 0];
  return Array.from({ length: steps.length >> 1 }, (_, index) => {
    [x, y] = [x + (steps[2 * index] ?? 0), y + (steps[2 * index + 1] ?? 0)];
    return [x / 10, y / 10];
  });
}

function boxOf(points: Point[], marginM: number): Box {
  const most = (axis: 0 | 1, sign: number) =>
    sign *
    (points.reduce((most, point) => Math.max(most, sign * point[axis]), -Infinity) + marginM);
  return [most(0, -1), most(1, -1), most(0, 1), most(1, 1)];
}

export class City implements Walls {
  readonly details: Details;
  readonly extentM: Point;
  readonly shapes: Shape[];
  readonly trees: Point[];
  private readonly cells: Uint8Array;
  private readonly cellM: number;
  private readonly size: Point;

  static async read(bytes: Uint8Array): Promise<City> {
    if (new TextDecoder().decode(bytes.subarray(0, HEAD.length)) !== HEAD) {
      throw new Error("The map was made by a newer release.");
    }
    const zipped = new Blob([bytes.slice(HEAD.length)]).stream();
    return new City(await new Response(zipped.pipeThrough(new DecompressionStream("gzip"))).json());
  }

  constructor({ details, cell_m, size, runs, shapes, trees }: MapFile) {
    [this.details, this.cellM, this.size] = [details, cell_m, size];
    this.extentM = moved([0, 0], size, cell_m);
    this.cells = new Uint8Array(size[0] * size[1]);
    let filled = 0;
    for (const run of runs) {
      const end = filled + Math.floor(run / RUN);
      this.cells.fill(run % RUN, filled, end);
      filled = end;
    }
    this.trees = unpacked(trees);
    this.shapes = shapes.map(({ ground, width_dm, lines: packed }) => {
      const [widthM, lines] = [width_dm / 10, packed.map(unpacked)];
      return { ground, widthM, lines, box: boxOf(lines.flat(), widthM / 2) };
    });
  }

  reach(from: Point, to: Point): Point {
    const share = this.cast(from, to, SOLID);
    if (share > 1) return to;
    const short = (SHORT * this.cellM) / Math.max(distance(from, to), 1e-6);
    return moved(from, moved(to, from, -1), Math.max(share - short, 0));
  }

  /** The share of a line that can be seen along, or more than 1 if all of it can. */
  sight(from: Point, to: Point): number {
    return this.cast(from, to, OPAQUE);
  }

  private cast(from: Point, to: Point, stops: readonly boolean[]): number {
    const { cellM, cells } = this;
    const [width, height] = this.size;
    const [x, y] = [from[0] / cellM, from[1] / cellM];
    const [east, north] = [to[0] / cellM - x, to[1] / cellM - y];
    const [eachX, eachY] = [1 / Math.abs(east), 1 / Math.abs(north)];
    let [column, row, share] = [Math.floor(x), Math.floor(y), 0];
    let nextX = east === 0 ? Infinity : Math.abs(column + Number(east > 0) - x) * eachX;
    let nextY = north === 0 ? Infinity : Math.abs(row + Number(north > 0) - y) * eachY;
    while (share <= 1) {
      const inside = column >= 0 && column < width && row >= 0 && row < height;
      if (!inside || stops[cells[row * width + column] ?? 0]) break;
      if (nextY < nextX) {
        share = nextY;
        row += Math.sign(north);
        nextY += eachY;
      } else {
        share = nextX;
        column += Math.sign(east);
        nextX += eachX;
      }
    }
    return share;
  }
}
