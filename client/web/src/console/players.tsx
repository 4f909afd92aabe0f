// The console's list of players.
import type { PlayerRecord } from "../generated/protocol";
import { listPlayers } from "../net/admin";
import type { ConsoleRoute } from "../state/route";
import { formatDate } from "../widgets/format";
import { Filter, Filters, queryOf } from "./filters";
import { RecordLink } from "./links";
import { Listing } from "./listing";
import { PlayerDetail } from "./player";

const KINDS: [string, string][] = [
  ["", "All kinds"],
  ["member", "Members"],
  ["guest", "Guests"],
  ["bot", "Bots"],
  ["house_bot", "The host's bots"],
];
const SANCTIONED: [string, string][] = [
  ["", "Everyone"],
  ["true", "Muted or banned"],
];

export function Players({ route }: { route: ConsoleRoute }) {
  if (route.id !== null) return <PlayerDetail id={route.id} />;
  return (
    <section class="card">
      <h1>Players</h1>
      <Filters route={route} label="Part of a name, or #ID">
        <Filter route={route} label="Kind" name="kind" choices={KINDS} />
        <Filter route={route} label="Sanctions" name="sanctioned" choices={SANCTIONED} />
      </Filters>
      <Listing list={listPlayers} query={queryOf(route, "kind", "sanctioned")} none="No players.">
        {(record) => <PlayerRow key={record.player.id} {...record} />}
      </Listing>
    </section>
  );
}

function PlayerRow({ player, created_at_ms, admin, mute, ban }: PlayerRecord) {
  return (
    <li>
      <RecordLink player={player} />
      <span class="marks">
        {admin && <span class="tag">admin</span>}
        {mute && <span class="tag">muted</span>}
        {ban && <span class="tag">banned</span>}
        <small class="quiet">
          #{player.id} · {formatDate(created_at_ms)}
        </small>
      </span>
    </li>
  );
}
