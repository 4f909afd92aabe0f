// Lays a chart's rows along its first column, and finds the points of each line.
import type { Chart } from "../generated/protocol";
import { clamp, type Point } from "../maths";
import { type Column, numberIn, type Row } from "./columns";
import { type DayRange, dayNumber } from "./days";

export class Series {
  /** Whether the first column holds days. Otherwise it holds numbers. */
  readonly daily: boolean;
  readonly first: number;
  readonly last: number;
  /** The days or numbers that have a row, in order. */
  readonly places: number[];
  private readonly rows = new Map<number, Row>();

  constructor({ rows, cut }: Chart, range: DayRange) {
    this.daily = rows.some(([label]) => dayNumber(label) !== null);
    for (const row of rows) {
      const place = this.daily ? dayNumber(row[0]) : row[0];
      if (typeof place === "number") this.rows.set(place, row);
    }
    this.places = [...this.rows.keys()].sort((a, b) => a - b);
    const [first = 0, last = 0] = [this.places[0], this.places.at(-1)];
    // Nothing is known of the days whose rows were cut off, so they must not be drawn as 0.
    const spansRange = this.daily && !cut;
    this.first = Math.min(first, (spansRange ? dayNumber(range.from) : null) ?? first);
    this.last = Math.max(last, (spansRange ? dayNumber(range.to) : null) ?? last);
  }

  /** A day without a row has counts of 0, and no other figures. */
  value(place: number, column: Column): number | null {
    const row = this.rows.get(place);
    if (row) return numberIn(row, column);
    return this.daily && column.unit === "count" ? 0 : null;
  }

  /** The unbroken stretches of a column's line. */
  stretches(column: Column): Point[][] {
    const stretches: Point[][] = [[]];
    for (const place of this.corners()) {
      const value = this.value(place, column);
      if (value === null) stretches.push([]);
      else stretches.at(-1)?.push([place, value]);
    }
    return stretches.filter((points) => points.length > 0);
  }

  /** How far along the axis a place is, from 0 to 1. A lone place is in the middle. */
  along(place: number): number {
    return this.first === this.last ? 0.5 : (place - this.first) / (this.last - this.first);
  }

  /** The day, or the number with a row, that is nearest to this part of the axis. */
  nearest(along: number): number {
    const at = this.first + clamp(along, 0, 1) * (this.last - this.first);
    if (this.daily) return Math.round(at);
    const nearer = (a: number, b: number) => (Math.abs(b - at) < Math.abs(a - at) ? b : a);
    return this.places.reduce(nearer, this.first);
  }

  /** A run of days without rows needs only its two ends, however many years it lasts. */
  private corners(): number[] {
    if (!this.daily) return this.places;
    const days = [this.first, ...this.places.flatMap((day) => [day - 1, day, day + 1]), this.last];
    const within = days.filter((day) => day >= this.first && day <= this.last);
    return [...new Set(within)].sort((a, b) => a - b);
  }
}
