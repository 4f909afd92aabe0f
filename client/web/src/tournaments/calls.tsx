// Brings an entrant to their game: by itself on the tournament's pages, and elsewhere by a banner.
import { useEffect } from "preact/hooks";
import { gameTitle } from "../catalogue/games";
import type { MatchId } from "../generated/protocol";
import { TimeLeft } from "../lobby/own-matches";
import { overview } from "../state/client";
import { isAt, matchPath, navigate } from "../state/route";
import "./tournaments.css";

/** Whoever goes back from the game that they were taken to is not taken there again. */
let answered: MatchId | null = null;

/** Opens the player's next game of `tournament`, once the tab has been in sight for `delayMs`. */
export function useAnswerCalls(tournament: string | undefined, delayMs = 0): void {
  const call = overview.calls.value.find(
    ({ info }) => info.tournament === tournament && info.id !== answered && !isAt(info.id),
  );
  useEffect(() => {
    if (!call) return;
    const { info, dueAtMs } = call;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const go = () => {
      answered = info.id;
      navigate(matchPath(info.id, info.code));
    };
    const plan = () => {
      clearTimeout(timer);
      const spareMs = ((dueAtMs ?? 0) - overview.nowMs()) / 4;
      if (!document.hidden) timer = setTimeout(go, Math.min(delayMs, spareMs));
    };
    plan();
    document.addEventListener("visibilitychange", plan);
    return () => {
      clearTimeout(timer);
      document.removeEventListener("visibilitychange", plan);
    };
  }, [call?.info.id]);
}

export function CallBanner() {
  const call = overview.calls.value.find(({ info }) => !isAt(info.id));
  if (!call) return null;
  const { id, code, game } = call.info;
  return (
    <section class="banner tournament-call" aria-label="Your tournament game">
      <span>
        <span role="alert">
          <strong>Your tournament game of {gameTitle(game)} is ready.</strong> Come in time, or you
          forfeit it.
        </span>{" "}
        <TimeLeft {...call} />
      </span>
      <a class="button primary" href={matchPath(id, code)}>
        Go to the game
      </a>
    </section>
  );
}
