// Sorts a chart's columns into labels and figures, and reads their cells.
import type { Chart, ChartColumn, Unit } from "../generated/protocol";

export type Row = Chart["rows"][number];
export type Cell = Row[number];

/** A column, with its place in each row. */
export interface Column extends ChartColumn {
  index: number;
}

/** Drawn columns that share a unit, and so an axis. */
export interface Plot {
  unit: Unit;
  columns: Column[];
}

export function columnsOf(chart: Chart): Column[] {
  return chart.columns.map((column, index) => ({ ...column, index }));
}

export function labelColumns(chart: Chart): Column[] {
  return columnsOf(chart).filter(({ unit }) => unit === "label");
}

export function figureColumns(chart: Chart): Column[] {
  return columnsOf(chart).filter(({ unit }) => unit !== "label");
}

export function plotsOf(chart: Chart): Plot[] {
  const drawn = figureColumns(chart).filter((column) => column.drawn);
  return [...new Set(drawn.map(({ unit }) => unit))].map((unit) => ({
    unit,
    columns: drawn.filter((column) => column.unit === unit),
  }));
}

export function numberIn(row: Row, { index }: Column): number | null {
  const cell = row[index];
  return typeof cell === "number" ? cell : null;
}

/** The greatest number in these columns, or 0. */
export function greatest(rows: Row[], columns: Column[]): number {
  const numbers = rows.flatMap((row) => columns.map((column) => numberIn(row, column) ?? 0));
  return numbers.reduce((a, b) => Math.max(a, b), 0);
}

/** A query may give its rows even when there was nothing to count, with zeros in them. */
export function isEmpty(chart: Chart): boolean {
  const figures = figureColumns(chart);
  if (figures.length === 0) return chart.rows.length === 0;
  return chart.rows.every((row) => figures.every(({ index }) => !row[index]));
}
