import type { Usage } from "../generated/protocol";
import { spelled } from "../widgets/format";

/** How many services are listed, and numbered on the map. */
export const SERVICES_SHOWN = 10;

/** The services that citizens went to most. */
export function Services({ services }: { services: Usage[] }) {
  if (services.length === 0) return null;
  const most = Math.max(...services.map(({ visits }) => visits), 1);
  return (
    <table class="services" aria-label="Where citizens go">
      <thead>
        <tr>
          <th>Where citizens go</th>
          <th>Visits</th>
          <th title="1, or less while it is overfull">Appeal</th>
        </tr>
      </thead>
      <tbody>
        {services.slice(0, SERVICES_SHOWN).map(({ service, name, trade, visits, appeal }, at) => (
          <tr key={service}>
            <td>
              <b>{at + 1}</b> <bdi>{name}</bdi> <span class="quiet">{spelled(trade)}</span>
            </td>
            <td>
              <i style={{ width: `${(5 * visits) / most}rem` }} /> {visits}
            </td>
            <td>{appeal.toFixed(2)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
