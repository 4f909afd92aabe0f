// A chart's rows as a table. Where the table is the drawing, its drawn columns are shaded.
import type { Chart } from "../generated/protocol";
import { valueAxis } from "./axis";
import { columnColour } from "./colours";
import { type Column, columnsOf, greatest, numberIn, plotsOf, type Row } from "./columns";
import { FirstRows } from "./first-rows";
import { formatCell, heading } from "./wording";

/** The darkest shade under which text can be read, in light and in dark colours. */
const DARKEST_PERCENT = 60;

function shade(level: number): string {
  return `color-mix(in srgb, ${columnColour(0)} ${DARKEST_PERCENT * level}%, transparent)`;
}

export function RowsTable({ chart }: { chart: Chart }) {
  const columns = columnsOf(chart);
  const plots = chart.drawing === "table" ? plotsOf(chart) : [];
  const tops = new Map(
    plots.map(({ unit, columns }) => [unit, valueAxis(greatest(chart.rows, columns), unit).top]),
  );
  const cell = (row: Row, column: Column) => {
    const text = formatCell(row[column.index], column.unit);
    if (column.unit === "label") {
      return (
        <th key={column.name} scope="row" class="row-name">
          <bdi>{text}</bdi>
        </th>
      );
    }
    const [value, top] = [numberIn(row, column), column.drawn && tops.get(column.unit)];
    return (
      <td key={column.name} style={top && value ? { background: shade(value / top) } : {}}>
        {text}
      </td>
    );
  };
  return (
    <>
      {[...tops].map(([unit, top]) => (
        <small key={unit} class="shade-key quiet">
          {formatCell(0, unit)}
          <i style={{ background: `linear-gradient(90deg, ${shade(0)}, ${shade(1)})` }} />
          {formatCell(top, unit)}
        </small>
      ))}
      <FirstRows rows={chart.rows}>
        {(rows) => (
          // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, also by keyboard
          <div class="chart-rows" tabIndex={0}>
            <table aria-label={chart.question}>
              <thead>
                <tr>
                  {columns.map((column) => (
                    <th
                      key={column.name}
                      scope="col"
                      class={column.unit === "label" ? "row-name" : ""}
                    >
                      {heading(column)}
                    </th>
                  ))}
                </tr>
              </thead>
              <tbody>
                {rows.map((row, at) => (
                  <tr key={at}>{columns.map((column) => cell(row, column))}</tr>
                ))}
              </tbody>
            </table>
          </div>
        )}
      </FirstRows>
    </>
  );
}
