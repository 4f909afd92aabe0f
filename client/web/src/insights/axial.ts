// Colours a map's axial lines by integration, and compares that with where people act.
import type { AxialMap } from "../catalogue/game";
import type { Places } from "../generated/protocol";
import { mix, sum } from "../maths";

export type Measure = "integration" | "integration_r3";
type Line = AxialMap["lines"][number];
export type Ramp = readonly (readonly number[])[];

/** From segregated to integrated, as `bastide map draw` has it. */
export const SPECTRUM: Ramp = [
  [28, 48, 168],
  [40, 160, 232],
  [40, 172, 80],
  [236, 208, 16],
  [248, 132, 16],
  [216, 16, 32],
];
/** With fewer, a correlation would be chance. */
export const LEAST_ACTIONS = 100;
export const LEAST_LINES = 10;

/** The colour at a share of the way along a ramp. */
export function colourAt(ramp: Ramp, share: number): number[] {
  const along = Math.min(share * (ramp.length - 1), ramp.length - 1.001);
  const [from = [], to = from] = ramp.slice(Math.floor(along));
  return from.map((part, index) => mix(part, to[index] ?? 0, along % 1));
}

/** For each value, the share of all that are lower, with half of those that are equal. */
export function quantiles(values: number[]): number[] {
  const twice = new Map<number, number>();
  for (const [rank, value] of [...values].sort((a, b) => a - b).entries())
    twice.set(value, (twice.get(value) ?? 2 * rank) + 1);
  return values.map((value) => (twice.get(value) ?? 0) / (2 * values.length));
}

/** Spearman's correlation, unless either side never varies. */
export function rankCorrelation(first: number[], second: number[]): number | undefined {
  const centred = (values: number[]) => quantiles(values).map((it) => it - 0.5);
  const dot = (a: number[], b: number[]) => sum(a.map((it, index) => it * (b[index] ?? 0)));
  const [a, b] = [centred(first), centred(second)];
  const spread = Math.sqrt(dot(a, a) * dot(b, b));
  return spread > 0 ? dot(a, b) / spread : undefined;
}

/** For each line, the mean number of actions in the cells that it runs through and their neighbours. */
export function busyness(lines: Line[], cellM: number, cells: Places["cells"]): number[] {
  const key = (x: number, y: number) => y * 2 ** 16 + x;
  const near = new Map<number, number>();
  for (const [, x, y, times] of cells) {
    for (let side = 0; side < 9; side++) {
      const at = key(x + (side % 3) - 1, y + Math.floor(side / 3) - 1);
      near.set(at, (near.get(at) ?? 0) + times);
    }
  }
  return lines.map(({ from, to }) => {
    const steps = Math.floor(Math.hypot(to[0] - from[0], to[1] - from[1]) / cellM) + 1;
    let total = 0;
    for (let step = 0.5; step < steps; step++) {
      const cell = (axis: 0 | 1) => Math.round(mix(from[axis], to[axis], step / steps) / cellM);
      total += near.get(key(cell(0), cell(1))) ?? 0;
    }
    return total / steps;
  });
}

/** The most integrated lie on top. `scale` is pixels for a metre. */
export function drawLines(
  pen: CanvasRenderingContext2D,
  lines: Line[],
  measure: Measure,
  scale: number,
): void {
  const ranks = quantiles(lines.map((line) => line[measure]));
  const ranked = lines.map((line, index) => ({ line, rank: ranks[index] ?? 0 }));
  ranked.sort((a, b) => a.rank - b.rank);
  // Where many lines are equal, the least and the most must still get the key's ends.
  const [least, most] = [ranked[0]?.rank ?? 0, ranked.at(-1)?.rank ?? 0];
  const stretched = (rank: number) => (most > least ? (rank - least) / (most - least) : rank);
  pen.lineWidth = Math.max(pen.canvas.width, pen.canvas.height) / 500;
  for (const { line, rank } of ranked) {
    pen.strokeStyle = `rgb(${colourAt(SPECTRUM, stretched(rank))})`;
    pen.beginPath();
    for (const [x, y] of [line.from, line.to]) pen.lineTo(x * scale, pen.canvas.height - y * scale);
    pen.stroke();
  }
}
