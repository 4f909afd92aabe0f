// The page `/tournaments`: those that are running, coming and past, and the ladders.
import { useState } from "preact/hooks";
import { chosenGame } from "../catalogue/games";
import type { TournamentInfo, TournamentList } from "../generated/protocol";
import { listTournaments } from "../net/tournaments";
import { account } from "../state/client";
import { CreateTournamentDialog } from "../tournaments/create-dialog";
import { Ladders, TournamentRows } from "../tournaments/listing";
import { Loaded, useLoading } from "../widgets/loading";
import { useTitle } from "../widgets/title";

const POLL_MS = 5000;

export function TournamentsPage() {
  useTitle("Tournaments");
  const [creating, setCreating] = useState(false);
  // The `before` of each page of past ones that was turned to.
  const [trail, setTrail] = useState<string[]>([]);
  const before = trail.at(-1) ?? null;
  const asker = account.player.value?.id;
  const list = useLoading(() => listTournaments(before), [before, asker], POLL_MS);
  const game = chosenGame.value;
  const turn = (label: string, to: string[]) => (
    <button type="button" class="small" onClick={() => setTrail(to)}>
      {label}
    </button>
  );
  const lists = ({ running, coming, past, next, ladders }: TournamentList) => (
    <div class={ladders ? "columns" : "stack"}>
      <div class="stack">
        <Group title="Running" all={running} none="None is being played." />
        <Group title="Coming" all={coming} none="None is planned." />
        <Group title="Past" all={past} none="None has ended yet." />
        {(before !== null || next !== null) && (
          <div class="pager">
            {before !== null && turn("Newer", trail.slice(0, -1))}
            {next !== null && next !== before && turn("Older", [...trail, next])}
          </div>
        )}
      </div>
      {ladders && <Ladders ladders={ladders} />}
    </div>
  );
  return (
    <main class="page">
      <div class="heading-row">
        <h1 class="grow">Tournaments</h1>
        {game && (
          <button type="button" class="primary" onClick={() => setCreating(true)}>
            New tournament
          </button>
        )}
      </div>
      <Loaded from={list}>{lists}</Loaded>
      {creating && game && <CreateTournamentDialog game={game} close={() => setCreating(false)} />}
    </main>
  );
}

function Group({ title, all, none }: { title: string; all: TournamentInfo[]; none: string }) {
  return (
    <section class="card" aria-label={title}>
      <h2>{title}</h2>
      {all.length > 0 ? <TournamentRows all={all} /> : <p class="empty">{none}</p>}
    </section>
  );
}
