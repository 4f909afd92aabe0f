// Formats a chart's headings and cells as text.
import type { ChartColumn, Unit } from "../generated/protocol";
import { spelled } from "../widgets/format";
import type { Cell } from "./columns";

const NO_VALUE = "–";
const NUMBER = new Intl.NumberFormat("en-GB", { maximumFractionDigits: 1 });

/** A time's name loses its `_s`, since each value says its own unit. */
export function heading({ name, unit }: ChartColumn): string {
  return spelled(unit === "seconds" ? name.replace(/_s$/, "") : name);
}

export function formatCell(cell: Cell | undefined, unit: Unit): string {
  if (cell === null || cell === undefined) return NO_VALUE;
  if (typeof cell === "string" || unit === "label") return String(cell);
  if (unit === "share") return formatShare(cell);
  return unit === "seconds" ? formatSeconds(cell) : NUMBER.format(cell);
}

/** Only none is 0%, and only all is 100%. */
function formatShare(share: number): string {
  if (share > 0 && share < 0.0005) return "<0.1%";
  if (share >= 0.9995 && share < 1) return ">99.9%";
  return `${NUMBER.format(100 * share)}%`;
}

function formatSeconds(seconds: number): string {
  if (seconds < 59.95) return `${NUMBER.format(seconds)} s`;
  const both = (small: number, largeUnit: string, smallUnit: string) => {
    const large = `${NUMBER.format(Math.floor(small / 60))} ${largeUnit}`;
    return small % 60 === 0 ? large : `${large} ${small % 60} ${smallUnit}`;
  };
  const whole = Math.round(seconds);
  return whole < 3600 ? both(whole, "min", "s") : both(Math.round(seconds / 60), "h", "min");
}
