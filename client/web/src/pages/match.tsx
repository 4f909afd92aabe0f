// The page `/m/ID`: follows a match, and shows its waiting room or its game's screen.
import { useEffect, useLayoutEffect, useMemo } from "preact/hooks";
import { findGame, gameTitle } from "../catalogue/games";
import { openAsAdmin } from "../console/matches";
import type { MatchId, MatchInfo } from "../generated/protocol";
import { SentInvitations } from "../match/inviting";
import { Notices } from "../match/notices";
import { TournamentLink } from "../match/tournament";
import { Unreplayable } from "../match/unreplayable";
import { WaitingRoom } from "../match/waiting-room";
import { explain } from "../net/refusal";
import { account, connection, news, overview } from "../state/client";
import { MatchFeed } from "../state/feed";
import { useAnswerCalls } from "../tournaments/calls";
import { Action } from "../widgets/action";
import { ErrorPage } from "../widgets/error-page";
import { PendingPage, useLoading } from "../widgets/loading";
import { useTitle } from "../widgets/title";

/** A tournament's next game leaves a moment to read how the last one ended. */
const RESULT_SHOWN_MS = 2000;

export function MatchPage({ id, code }: { id: MatchId; code: string | null }) {
  const feed = useMemo(
    () => new MatchFeed(connection, account.player, id, code, overview.blocked),
    [id, code],
  );
  useLayoutEffect(() => feed.start(), [feed]);
  const [info, refusal] = [feed.info.value, feed.refusal.value];
  useTitle(info && gameTitle(info.game));

  if (refusal?.reason === "code_needed") {
    return (
      <ErrorPage
        title="This match is private"
        action={
          account.admin.value && (
            <Action run={() => openAsAdmin(id, { replace: true })}>Open as an admin</Action>
          )
        }
      >
        Ask one of its players for the whole link.
      </ErrorPage>
    );
  }
  if (refusal?.reason === "version") return <Unreplayable feed={feed} refusal={refusal} />;
  if (refusal) return <ErrorPage title="This match cannot be shown">{explain(refusal)}</ErrorPage>;
  return info ? <Match feed={feed} info={info} /> : <PendingPage />;
}

function Match({ feed, info }: { feed: MatchFeed; info: MatchInfo }) {
  const game = findGame(info.game);
  const load = async () => game?.screen?.() ?? (await import("../generic/screen")).GenericScreen;
  const { value: Screen, problem } = useLoading(load, [game?.screen]);
  const progress = feed.progress.value;
  const isOver = info.status === "finished" || info.status === "aborted";
  // The overview may tell of the end only once the player has seen it here, and left.
  useEffect(() => void (isOver && news.dismissMatch(info.id)), [isOver]);
  useAnswerCalls(isOver ? info.tournament : undefined, RESULT_SHOWN_MS);

  if (info.status === "waiting") return <WaitingRoom feed={feed} info={info} />;
  if (info.status === "aborted" && info.seed_hash === null) {
    return (
      <ErrorPage title="This match never started" action={<TournamentLink info={info} />}>
        <Notices info={info} />
        <SentInvitations info={info} />
      </ErrorPage>
    );
  }

  if (problem)
    return <ErrorPage title="The game did not load">Reload the page to try again.</ErrorPage>;
  if (!Screen || !progress) return <PendingPage />;
  return <Screen key={feed.rewinds.value} feed={feed} info={info} progress={progress} />;
}
