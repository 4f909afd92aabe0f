// A table of the regions. While it is open, the picture shows their borders.

import { useEffect, useState } from "preact/hooks";
import type { MatchInfo, Player, RegionInfo, Seat } from "../../../generated/protocol";
import { moved } from "../../../maths";
import { useLoading } from "../../../widgets/loading";
import { PlayerName, plainName } from "../../../widgets/player-name";
import { Table } from "../../../widgets/table";
import { workerColour } from "../art/regions";
import type { CityRenderer } from "../renderer";

const POLL_MS = 1000;
const HINTS = {
  Load: "Citizens and players in it",
  Node: "The server that ticks it",
  Relayed: "Volunteers who have it by relay, of those who see into it",
};

interface Props {
  renderer: CityRenderer;
  info: MatchInfo;
  ask(): Promise<RegionInfo[]>;
}

export function Regions({ renderer, info, ask }: Props) {
  // After a failure the last answer stays, and the page says elsewhere that the link is down.
  const regions = useLoading(ask, [], POLL_MS).value ?? [];
  const [chosenId, choose] = useState<number | null>(null);
  useEffect(() => {
    const { camera, city } = renderer;
    camera.zoom(0);
    camera.lookAt(moved([0, 0], city.extentM, 0.5));
    return () => {
      renderer.chart = null;
    };
  }, []);
  const busiest = regions.toSorted((a, b) => b.relayed - a.relayed)[0];
  const chosen = regions.find(({ id }) => id === chosenId) ?? busiest;
  useEffect(() => {
    renderer.chart = { regions, chosen };
    if (chosen) choose(chosen.id);
  }, [regions, chosen]);
  const spans = regions.some(({ node }) => node !== null);
  const headings = [
    "Region",
    "Load",
    ...(spans ? ["Node"] : []),
    "Relayed",
    "Cliques",
    "Super-node",
  ];
  const playerAt = (seat: Seat | null) => info.seats.find((it) => it.seat === seat)?.player;

  return (
    <section class="city-regions" aria-label="Regions">
      <Table headings={headings} hints={HINTS}>
        {regions
          .toSorted((a, b) => a.id - b.id)
          .map((region) => (
            <tr key={region.id}>
              <td>
                <button
                  type="button"
                  class="city-region"
                  aria-label={`Region ${region.id}`}
                  aria-pressed={region === chosen}
                  title={`Worker ${region.worker + 1}`}
                  style={{ "--worker": workerColour(region.worker) }}
                  onClick={() => choose(region.id)}
                >
                  {region.id}
                </button>
              </td>
              <td>{region.load}</td>
              {spans && <td>{region.node ?? "host"}</td>}
              <td>{region.subscribers ? `${region.relayed} of ${region.subscribers}` : "–"}</td>
              <td>{region.cliques.length || "–"}</td>
              <SuperNode player={playerAt(region.super_node)} standby={playerAt(region.standby)} />
            </tr>
          ))}
      </Table>
      <p>
        {regions.some((it) => it.super_node !== null)
          ? "Choose a region to see its updates flow: from the gold super-node to the white head of each clique, and on to its members."
          : "Nobody here relays, so the server tells everyone directly."}{" "}
        A region’s colour is its worker thread.
      </p>
    </section>
  );
}

function SuperNode({ player, standby }: { player?: Player; standby?: Player }) {
  return (
    <td title={standby && `Standby: ${plainName(standby)}`}>
      {player ? <PlayerName inline player={player} /> : "–"}
    </td>
  );
}
