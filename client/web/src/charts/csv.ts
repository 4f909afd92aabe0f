// Writes a chart's rows as CSV, as `bastide sql --format csv` does.
import type { Chart } from "../generated/protocol";
import type { Cell } from "./columns";

const ESCAPES: Record<string, string> = { "\t": "\\t", "\n": "\\n", "\r": "\\r" };

function spellControls(text: string): string {
  return text.replace(/\p{Cc}/gu, (it) => ESCAPES[it] ?? `\\u{${it.charCodeAt(0).toString(16)}}`);
}

/**
 * A spreadsheet would run text that begins like a formula, and one that splits at semicolons, tabs
 * or line ends would find a beginning after each of those. After an apostrophe it is text.
 */
function escapeFormulas(text: string): string {
  const guard = (part: string) => {
    const words = part.replace(/[\t\n]$/, "");
    const apostrophe = /^[ "]*[=+\-@\t]/.test(part) ? "'" : "";
    return apostrophe + spellControls(words) + part.slice(words.length);
  };
  const guardLine = (line: string) =>
    line.replaceAll("\r", "\n").replace(/[^;\t\n]*[;\t\n]?/g, guard);
  return text.split("\r\n").map(guardLine).join("\r\n");
}

/** As in Postgres's COPY, null is an empty field and empty text is `""`. */
function field(cell: Cell): string {
  if (typeof cell !== "string") return String(cell ?? "");
  const text = escapeFormulas(cell);
  const needsQuotes = text === "" || text === "\\." || /[,"\n\r]/.test(text);
  return needsQuotes ? `"${text.replaceAll('"', '""')}"` : text;
}

export function toCsv({ columns, rows }: Pick<Chart, "columns" | "rows">): string {
  const lines = [columns.map(({ name }) => name), ...rows];
  return lines.map((cells) => `${cells.map(field).join(",")}\n`).join("");
}
