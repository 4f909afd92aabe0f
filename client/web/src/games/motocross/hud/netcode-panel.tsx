// Shows the netcode's traffic, and how near each bike is drawn to its true position.
import type { Seat } from "../../../generated/protocol";
import { sum } from "../../../maths";
import type { PredictionStats } from "../../../netcode/prediction-client";
import { SeatBadge } from "../../../widgets/seat";
import { useNow } from "../../../widgets/ticker";
import { errorM, type Netcode, type Rate } from "../netcode";

interface Props {
  netcode: Netcode;
  client: { stats: PredictionStats };
  seat: Seat | null;
}

export function NetcodePanel({ netcode, client: { stats }, seat: own }: Props) {
  const nowMs = useNow();
  const bytes = (rate: Rate) => `${Math.round(rate.perSecond(nowMs)).toLocaleString("en-GB")} B/s`;
  const span = (ms: number | null) => (ms === null ? "–" : `${Math.round(ms)} ms`);
  const figures = [
    ["Down", bytes(netcode.down)],
    ["Down, for this display", bytes(netcode.extra)],
    ["Up", bytes(netcode.up)],
    ["New contracts", `${netcode.contracts.perSecond(nowMs).toFixed(1)}/s`],
    ["Round trip", span(stats.roundTripMs)],
    ...(own === null ? [] : [["Input lead", span(stats.leadMs)]]),
  ];
  const bikes = [...netcode.bikes].sort(([a], [b]) => a - b);
  return (
    <section class="netcode" aria-label="Netcode">
      <p>
        <span class="truth">■ true</span> <span class="reckoned">■ reckoned</span>
      </p>
      <dl>
        {figures.map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      <table>
        <thead>
          <tr>
            <th>Contract</th>
            <td>Mean error</td>
            <td>Worst</td>
          </tr>
        </thead>
        <tbody>
          {bikes.map(([seat, reports]) => {
            const errorsCm = reports.map((report) => errorM(report) * 100);
            return (
              <tr key={seat}>
                <th>
                  <SeatBadge seat={seat} /> {reports.at(-1)?.kind ?? "own bike"}
                </th>
                <td>{Math.round(sum(errorsCm) / errorsCm.length)} cm</td>
                <td>{Math.round(Math.max(...errorsCm))} cm</td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </section>
  );
}
