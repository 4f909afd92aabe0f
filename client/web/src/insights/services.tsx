// A table of the services that citizens went to most.

import type { Usage } from "../generated/protocol";
import { spelled } from "../widgets/format";
import { Table } from "../widgets/table";

/** How many services are listed, and numbered on the map. */
export const SERVICES_SHOWN = 10;
const HEADINGS = ["Where citizens go", "Visits", "Appeal"];
const HINTS = { Appeal: "1, or less while it is overfull" };

export function Services({ services }: { services: Usage[] }) {
  if (services.length === 0) return null;
  const most = Math.max(...services.map(({ visits }) => visits), 1);
  return (
    <Table class="services" label="Where citizens go" headings={HEADINGS} hints={HINTS}>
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
    </Table>
  );
}
