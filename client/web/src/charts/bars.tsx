// A chart of horizontal bars. Each row has its labels, its bars, and the figures that are not drawn.
import type { Chart } from "../generated/protocol";
import { valueAxis } from "./axis";
import { columnColour } from "./colours";
import {
  type Column,
  figureColumns,
  greatest,
  labelColumns,
  numberIn,
  type Plot,
  type Row,
} from "./columns";
import { FirstRows } from "./first-rows";
import { formatCell, heading } from "./wording";

export function Bars({ chart, plot: { unit, columns } }: { chart: Chart; plot: Plot }) {
  const { ticks, top } = valueAxis(greatest(chart.rows, columns), unit);
  const labels = labelColumns(chart).filter(({ index }) =>
    chart.rows.some((row) => row[index] !== null),
  );
  const listed = figureColumns(chart).filter(({ drawn }) => !drawn);
  const bars = (row: Row) =>
    columns.map((column, rank) => (
      <div key={column.name} class="bar-line">
        <span class="bar-track">
          <i
            style={{
              width: `${(100 * (numberIn(row, column) ?? 0)) / top}%`,
              background: columnColour(rank),
            }}
          />
        </span>
        <b>{formatCell(row[column.index], unit)}</b>
      </div>
    ));
  return (
    <FirstRows rows={chart.rows}>
      {(rows) => (
        <div
          class="bar-chart"
          style={{ "--steps": ticks.length - 1 }}
          role="img"
          aria-label={`Bars of ${columns.map(heading).join(", ")}. The table has their values.`}
        >
          <div class="bar-row">
            <small class="quiet">{labels.map(heading).join(", ")}</small>
            <div>
              <Legend columns={columns} />
              <div class="ticks-across">
                {ticks.map((tick) => (
                  <small key={tick} style={{ left: `${(100 * tick) / top}%` }}>
                    {formatCell(tick, unit)}
                  </small>
                ))}
              </div>
            </div>
          </div>
          {rows.map((row, at) => (
            <div key={at} class="bar-row">
              <Labels row={row} columns={labels} />
              <div>
                {bars(row)}
                <Listed row={row} columns={listed} />
              </div>
            </div>
          ))}
        </div>
      )}
    </FirstRows>
  );
}

function Legend({ columns }: { columns: Column[] }) {
  return (
    <div class="bar-legend">
      {columns.map((column, rank) => (
        <small key={column.name}>
          <i style={{ background: columnColour(rank) }} /> {heading(column)}
        </small>
      ))}
    </div>
  );
}

/** Where there are several, each says which it is. */
function Labels({ row, columns }: { row: Row; columns: Column[] }) {
  const given = columns.filter(({ index }) => row[index] !== null);
  return (
    <div class="bar-labels">
      {given.length === 0 && formatCell(null, "label")}
      {given.map((column) => (
        <span key={column.name}>
          {columns.length > 1 && <small class="quiet">{heading(column)} </small>}
          <bdi>{row[column.index]}</bdi>
        </span>
      ))}
    </div>
  );
}

function Listed({ row, columns }: { row: Row; columns: Column[] }) {
  const given = columns.filter(({ index }) => row[index] !== null);
  return (
    <div class="bar-figures">
      {given.map((column) => (
        <small key={column.name}>
          <span class="quiet">{heading(column)}</span> {formatCell(row[column.index], column.unit)}
        </small>
      ))}
    </div>
  );
}
