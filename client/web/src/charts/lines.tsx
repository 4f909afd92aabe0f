// A chart of lines over days or numbers. Pointing at it shows the figures there.
import { useMemo, useState } from "preact/hooks";
import type { Chart } from "../generated/protocol";
import type { Point } from "../maths";
import { type Axis, dayTicks, numberTicks, valueAxis } from "./axis";
import { columnColour } from "./colours";
import { type Column, figureColumns, greatest, labelColumns, type Plot } from "./columns";
import { type DayRange, dayText, formatDay } from "./days";
import { Series } from "./series";
import { formatCell, heading } from "./wording";

/** The drawing's width and height, before it is stretched to its box. */
const SIZE = 1000;
/** A line that lies on another lets it show through. */
const DASHES = ["none", "9 4", "2 4", "9 4 2 4"];
/** On a longer axis, dots and dashes would blur the lines. */
const SHORT_SPAN = 100;

export function Lines({ chart, plot, range }: { chart: Chart; plot: Plot; range: DayRange }) {
  const series = useMemo(() => new Series(chart, range), [chart, range]);
  const [pointed, point] = useState<number | null>(null);
  const axis = valueAxis(greatest(chart.rows, plot.columns), plot.unit);
  const across = labelColumns(chart).map(heading)[0] ?? "";
  const follow = ({ clientX, currentTarget }: PointerEvent) => {
    const { left, width } = (currentTarget as Element).getBoundingClientRect();
    point(series.nearest((clientX - left) / width));
  };
  const at = pointed ?? (series.daily ? series.places.at(-1) : null) ?? series.first;
  const x = SIZE * series.along(at);
  const listed = figureColumns(chart).filter(({ drawn }) => !drawn);
  return (
    <div class="line-chart">
      <div class="line-plot">
        <div class="ticks-up" aria-hidden="true">
          {axis.ticks.map((tick) => (
            <small key={tick}>{formatCell(tick, plot.unit)}</small>
          ))}
        </div>
        <svg
          viewBox={`0 0 ${SIZE} ${SIZE}`}
          preserveAspectRatio="none"
          role="img"
          aria-label={`Lines of ${plot.columns.map(heading).join(", ")} by ${across}. The table has their values.`}
          onPointerDown={follow}
          onPointerMove={follow}
          // A finger hides what it points at, so its choice stays when it lifts.
          onPointerLeave={({ pointerType }) => pointerType === "mouse" && point(null)}
        >
          <path
            class="grid"
            d={axis.ticks.map((tick) => `M0,${(SIZE * tick) / axis.top}H${SIZE}`).join("")}
          />
          <path class="pointed" d={`M${x},0V${SIZE}`} />
          {plot.columns.map((column, rank) => (
            <Line key={column.name} series={series} column={column} axis={axis} rank={rank} />
          ))}
        </svg>
        <TicksAcross series={series} />
        <small class="axis-title quiet">{series.daily ? `${across} (UTC)` : across}</small>
      </div>
      <table class="line-legend">
        <caption>{series.daily ? formatDay(at) : `${across}: ${at}`}</caption>
        <tbody>
          {[...plot.columns, ...listed].map((column, rank) => (
            <tr key={column.name}>
              <th scope="row">
                <svg viewBox="0 0 24 4" aria-hidden="true">
                  {column.drawn && <path d="M0,2H24" {...stroke(series, rank)} />}
                </svg>
                {heading(column)}
              </th>
              <td>{formatCell(series.value(at, column), column.unit)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

const isShort = ({ first, last }: Series) => last - first <= SHORT_SPAN;

function stroke(series: Series, rank: number) {
  return {
    stroke: columnColour(rank),
    "stroke-width": isShort(series) ? 2 : 1.25,
    "stroke-dasharray": isShort(series) ? DASHES[rank % DASHES.length] : undefined,
  };
}

function Line(props: { series: Series; column: Column; axis: Axis; rank: number }) {
  const { series, column, axis, rank } = props;
  const [line, dots] = useMemo(() => {
    const drawn = ([place, value]: Point) =>
      `${(SIZE * series.along(place)).toFixed(1)},${(SIZE * (1 - value / axis.top)).toFixed(1)}`;
    const stretches = series.stretches(column);
    // A point with no neighbour makes no line, and is seen only as a dot.
    const dotted = stretches.flatMap((points) =>
      points.filter(([, value]) => points.length === 1 || (isShort(series) && value !== 0)),
    );
    return [
      stretches.map((points) => `M${points.map(drawn).join("L")}`).join(""),
      dotted.map((point) => `M${drawn(point)}h0.01`).join(""),
    ];
  }, [series, column.index, axis.top]);
  return (
    <>
      <path d={line} {...stroke(series, rank)} />
      <path
        d={dots}
        stroke={columnColour(rank)}
        stroke-width={isShort(series) ? Math.max(7.5 - 1.25 * rank, 3) : 3}
        stroke-linecap="round"
      />
    </>
  );
}

function TicksAcross({ series }: { series: Series }) {
  const { daily, first, last } = series;
  const withYear = daily && last - first > SHORT_SPAN && year(first) !== year(last);
  return (
    <div class="ticks-across" aria-hidden="true">
      {(daily ? dayTicks(first, last, withYear) : numberTicks(first, last)).map((tick) => {
        const along = series.along(tick);
        return (
          <small key={tick} class={along === 1 ? "last" : ""} style={{ left: `${100 * along}%` }}>
            {daily ? formatDay(tick, withYear) : tick}
          </small>
        );
      })}
    </div>
  );
}

const year = (day: number) => dayText(day).slice(0, 4);
