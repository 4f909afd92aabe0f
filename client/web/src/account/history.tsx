// Lists a player's matches, newest first.
import { useSignal } from "@preact/signals";
import { findGame } from "../catalogue/games";
import { outcomeWord } from "../catalogue/outcome";
import type { MatchId, MatchInfo, PlayerId } from "../generated/protocol";
import { MatchList } from "../lobby/match-list";
import { RatingChange } from "../match/result";
import { fetchMatches } from "../net/api";
import { account } from "../state/client";
import { Action } from "../widgets/action";
import { Loaded, useLoading } from "../widgets/loading";

const PAGE = 20;

export function History({ id }: { id: PlayerId }) {
  const viewer = account.player.value?.id;
  const page = (before: MatchId | null) => fetchMatches({ player: id, before, limit: PAGE });
  const first = useLoading(() => page(null), [id, viewer]);
  const later = useSignal<MatchInfo[][]>([]);
  return (
    <section class="card" aria-label="History">
      <h2>History</h2>
      <Loaded from={first}>
        {(newest) => {
          const pages = [newest, ...later.value];
          const matches = pages.flat();
          const more = async () => {
            later.value = [...later.value, await page(matches.at(-1)?.id ?? null)];
          };
          return (
            <>
              {matches.length === 0 && <p class="empty">No matches yet.</p>}
              <MatchList matches={matches} end={(info) => <Outcome info={info} id={id} />} />
              {pages.at(-1)?.length === PAGE && <Action run={more}>Show older matches</Action>}
            </>
          );
        }}
      </Loaded>
    </section>
  );
}

function Outcome({ info, id }: { info: MatchInfo; id: PlayerId }) {
  const own = info.seats.find(({ player }) => player.id === id);
  if (!own || own.rank === null) return <span class="outcome quiet">{info.status}</span>;
  return (
    <span class="outcome">
      <span>
        <strong>{outcomeWord(info, own)}</strong> <RatingChange {...own} />
      </span>
      <small class="quiet">{findGame(info.game)?.outcome(info, own)}</small>
    </span>
  );
}
