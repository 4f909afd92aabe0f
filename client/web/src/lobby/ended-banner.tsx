// Tells of a match that has ended for the player while they were on another page, or away.

import { gameTitle } from "../catalogue/games";
import { decidedBy, isNoShow, outcomeOf } from "../catalogue/outcome";
import type { MatchId, MatchInfo } from "../generated/protocol";
import { fetchMatch } from "../net/api";
import { news, overview } from "../state/client";
import { matchPath } from "../state/route";
import { Action } from "../widgets/action";
import { useLoading } from "../widgets/loading";

export function EndedBanner() {
  const id = news.ended.value[0];
  return id ? <Ended key={id} id={id} /> : null;
}

function Ended({ id }: { id: MatchId }) {
  const { value: info, problem } = useLoading(() => fetchMatch(id, null), []);
  if (!info && !problem) return null;
  return (
    <div class="banner" role="status">
      <span>{info ? ending(info) : "One of your matches is over."}</span>
      <a class="button small" href={matchPath(id, info?.code ?? null)}>
        See the match
      </a>
      <Action class="small" run={() => news.dismissMatch(id)}>
        OK
      </Action>
    </div>
  );
}

function ending(info: MatchInfo): string {
  const match = `Your match of ${gameTitle(info.game)}`;
  const own = info.seats.find(({ player }) => overview.isMe(player));
  if (isNoShow(info) && own?.clock?.awaited)
    return `${match} in a tournament is forfeited: you did not come in time.`;
  if (info.status === "aborted") return `${match} has no result: ${info.abort_reason}.`;
  if (own?.retired === "forfeited") return `${match} is lost: your time ran out.`;
  const [outcome, how] = own ? [outcomeOf(info, own), decidedBy(info, own)] : [];
  if (!outcome) return `${match} is over for you.`;
  return `${match} is ${outcome}${how ? ` (${how})` : ""}.`;
}
