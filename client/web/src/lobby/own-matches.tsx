// Lists the player's matches with what each waits for, and shows the urgent ones on every page.

import { gameTitle } from "../catalogue/games";
import type { MatchInfo } from "../generated/protocol";
import { overview } from "../state/client";
import { lowTimeMs } from "../state/clocks";
import { awaited, isCall, type OwnMatch } from "../state/overview";
import { isAt, matchPath } from "../state/route";
import { count, formatClock } from "../widgets/format";
import { PlayerName, plainName } from "../widgets/player-name";
import { useNow } from "../widgets/ticker";
import { MatchList } from "./match-list";

/** A match with less time left than this is worth interrupting another for. */
const URGENT_MS = 10 * 60_000;

export function TimeLeft({ info, own, dueAtMs }: OwnMatch) {
  useNow();
  const leftMs = (dueAtMs ?? 0) - overview.nowMs();
  const isLow = !own.clock?.awaited && leftMs < lowTimeMs(info);
  return (
    <span class={isLow ? "clock urgent" : "clock"} role="timer">
      {formatClock(leftMs)} left
    </span>
  );
}

function standing(match: OwnMatch): string {
  const { info, own, dueAtMs } = match;
  if (isCall(match)) return "Your tournament game is ready";
  if (info.status === "waiting") return "Waiting for players";
  if (own.clock?.awaited) return "It has started";
  if (dueAtMs !== null) return "Your turn";
  const [absent] = awaited(info);
  if (absent) return `Waiting for ${plainName(absent.player)} to come`;
  const moving = info.seats.find(({ clock }) => clock?.due_at_ms);
  if (!moving?.clock?.due_at_ms) return "Running";
  const left = formatClock(moving.clock.due_at_ms - overview.nowMs());
  return `${plainName(moving.player)} has ${left} to move`;
}

function missed({ own }: OwnMatch): string | null {
  const turns = own.clock?.missed_turns;
  return turns
    ? `You ran out of time on your last ${turns > 1 ? count(turns, "turn") : "turn"}`
    : null;
}

export function OwnMatches() {
  useNow();
  const all = overview.matches.value;
  const end = (info: MatchInfo) => {
    const it = all.find((it) => it.info === info);
    if (!it) return null;
    return (
      <>
        <span class="outcome">
          <strong>{standing(it)}</strong>
          {it.dueAtMs !== null && <TimeLeft {...it} />}
          {missed(it) && <small class="problem">{missed(it)}</small>}
        </span>
        <a class={it.dueAtMs ? "button primary" : "button"} href={matchPath(info.id, info.code)}>
          Resume
        </a>
      </>
    );
  };
  return <MatchList matches={all.map(({ info }) => info)} end={end} />;
}

/** The most urgent match that waits for the player, other than the one on show. A tournament's call has its own. */
export function DueBanner({ urgentOnly }: { urgentOnly: boolean }) {
  useNow();
  const byMs = urgentOnly ? overview.nowMs() + URGENT_MS : Infinity;
  const [first, ...more] = overview.due.value.filter(
    (it) => !isAt(it.info.id) && !isCall(it) && (it.dueAtMs ?? 0) < byMs,
  );
  if (!first) return null;
  const { info, own } = first;
  const [opponent, ...others] = info.seats.filter((it) => it !== own).map((it) => it.player);
  return (
    <section class="banner" aria-label="Waiting for you">
      <span>
        <span role="status">
          <strong>{own.clock?.awaited ? "Your match has started" : "Your turn"}</strong>
          {urgentOnly && " in another game"}: {gameTitle(info.game)}{" "}
          {opponent && (
            <>
              with <PlayerName inline player={opponent} />
              {others.length > 0 && ` and ${count(others.length, "other")}`}
            </>
          )}
          {missed(first) && `. ${missed(first)}`}
        </span>{" "}
        <TimeLeft {...first} />
      </span>
      <a class="button small primary" href={matchPath(info.id, info.code)}>
        Go to the game
      </a>
      {more.length > 0 && (
        <a class="button small" href="/games">
          {more.length} more
        </a>
      )}
    </section>
  );
}
