// A stacked chart of players by type over time. Pointing at it shows the numbers then.
import { useState } from "preact/hooks";
import type { Insights } from "../generated/protocol";
import { clamp } from "../maths";
import { TypeName, typeColour } from "./legend";

const HOUR_MS = 3_600_000;

function moment(atMs: number, spanMs: number): string {
  const day = { day: "numeric", month: "short" } as const;
  const time = { hour: "2-digit", minute: "2-digit" } as const;
  const parts = spanMs < HOUR_MS ? ({ ...time, second: "2-digit" } as const) : { ...day, ...time };
  return new Date(atMs).toLocaleString("en-GB", parts);
}

export function Mix({ insights: { model, mix, times_ms: times } }: { insights: Insights }) {
  const [pointed, point] = useState<number | null>(null);
  const last = times.length - 1;
  if (last < 1) return <p class="empty">Nobody has played this game here yet.</p>;
  const upTo = (layers: number) =>
    times.map((_, step) =>
      mix.slice(0, layers).reduce((sum, [, counts]) => sum + (counts[step] ?? 0), 0),
    );
  const most = Math.max(...upTo(mix.length), 1);
  const edge = (layers: number) => upTo(layers).map((count, step) => `${step},${most - count}`);
  const at = pointed ?? last;
  const when = (step: number) => moment(times[step] ?? 0, (times[last] ?? 0) - (times[0] ?? 0));
  return (
    <div class="mix">
      <div class="plot">
        <div class="counts quiet">
          <small>{most}</small>
          <small>0</small>
        </div>
        <svg
          viewBox={`0 0 ${last} ${most}`}
          preserveAspectRatio="none"
          role="img"
          aria-label="The number of players of each type over time"
          onPointerMove={({ clientX, currentTarget }) => {
            const { left, width } = currentTarget.getBoundingClientRect();
            point(clamp(Math.round(((clientX - left) / width) * last), 0, last));
          }}
          onPointerLeave={() => point(null)}
        >
          {mix.map(([name], layer) => (
            <polygon
              key={name}
              points={[...edge(layer + 1), ...edge(layer).reverse()].join(" ")}
              fill={typeColour(model, name)}
            />
          ))}
          {pointed !== null && <line x1={at} x2={at} y2={most} />}
        </svg>
        <div class="times quiet">
          <small>{when(0)}</small>
          <small>{when(last)}</small>
        </div>
      </div>
      <table>
        <caption class="quiet">
          {pointed === null ? "Players now" : `Players at ${when(at)}`}
        </caption>
        <tbody>
          {[...mix].reverse().map(([name, counts]) => (
            <tr key={name}>
              <td>
                <TypeName model={model} name={name} />
              </td>
              <td>{counts[at]}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
