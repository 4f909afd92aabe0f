// The console's list of nodes, running matches and tick times.
import type { NodeInfo } from "../generated/protocol";
import { fetchNodes } from "../net/api";
import { matchPath } from "../state/route";
import { Loaded, useLoading } from "../widgets/loading";
import { Table } from "../widgets/table";

const REFRESH_MS = 1000;
/** A node renews its lease several times in this long. */
const SILENT_MS = 1500;

export function Cluster() {
  const nodes = useLoading(fetchNodes, [], REFRESH_MS);
  return (
    <>
      <section class="card">
        <h1>Nodes</h1>
        <Loaded from={nodes}>{(all) => <Nodes nodes={all} />}</Loaded>
        {nodes.value && nodes.problem && <p class="problem">{nodes.problem}</p>}
      </section>
      {nodes.value && (
        <section class="card">
          <h2>Real-time matches</h2>
          <Ticking nodes={nodes.value} />
        </section>
      )}
    </>
  );
}

function state({ silence_ms, draining }: NodeInfo): string {
  if (silence_ms > SILENT_MS) return "Silent";
  return draining ? "Draining" : "Serving";
}

function Nodes({ nodes }: { nodes: NodeInfo[] }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, also by keyboard
    <div class="figures" tabIndex={0}>
      <Table headings={["Node", "Address", "State", "Release", "Clients", "Matches", "Load"]}>
        {nodes.map((node) => (
          <tr key={node.id}>
            <td>{node.id}</td>
            <td>{node.address ?? "none"}</td>
            <td class={state(node) === "Silent" ? "problem" : undefined}>{state(node)}</td>
            <td>{node.report.version}</td>
            <td>{node.report.connections}</td>
            <td>{node.report.matches}</td>
            <td>{Math.round(100 * node.report.load)}%</td>
          </tr>
        ))}
      </Table>
    </div>
  );
}

function Ticking({ nodes }: { nodes: NodeInfo[] }) {
  const all = nodes.flatMap(({ id, report }) => report.ticking.map((it) => ({ node: id, ...it })));
  if (all.length === 0) return <p class="empty">None is running.</p>;
  const ms = (us: number) => `${(us / 1000).toFixed(2)} ms`;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, also by keyboard
    <div class="figures" tabIndex={0}>
      <Table headings={["Node", "Match", "Game", "Players", "Mean tick", "Longest"]}>
        {all
          .sort((a, b) => b.mean_us - a.mean_us)
          .map((it) => (
            <tr key={it.match_id}>
              <td>{it.node}</td>
              <td>
                <a href={matchPath(it.match_id, null)}>{it.match_id}</a>
              </td>
              <td>{it.game}</td>
              <td>{it.seats}</td>
              <td>{ms(it.mean_us)}</td>
              <td>{ms(it.worst_us)}</td>
            </tr>
          ))}
      </Table>
      <small class="quiet">Over the last second, for the 20 slowest of each node.</small>
    </div>
  );
}
