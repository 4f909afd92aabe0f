// What a match's page adds for a tournament's game: the way back, and what not coming costs.
import type { MatchInfo } from "../generated/protocol";
import { overview } from "../state/client";
import { isOver } from "../state/feed";
import { route, tournamentPath } from "../state/route";
import { formatClock } from "../widgets/format";
import { plainName } from "../widgets/player-name";
import { useNow } from "../widgets/ticker";

/** Nothing, for a match outside tournaments. */
export function TournamentLink({ info }: { info: MatchInfo }) {
  if (info.tournament === undefined) return null;
  // A private tournament and its matches have the same code.
  const code = info.code ?? (route.value.page === "match" ? route.value.code : null);
  const href = tournamentPath(info.tournament, code);
  return (
    <a class={isOver(info) ? "button primary" : "button small"} href={href}>
      {isOver(info) ? "Back to the tournament" : "Tournament"}
    </a>
  );
}

export function ForfeitTime({ atMs }: { atMs: number }) {
  useNow();
  return (
    <>
      {" "}
      They forfeit in <span role="timer">{formatClock(atMs - overview.nowMs())}</span>.
    </>
  );
}

export function NoShow({ info }: { info: MatchInfo }) {
  const sequel =
    info.seats.length > 2
      ? "The heat is made again for those who came."
      : "Whoever came gets the point.";
  const absent = info.seats.filter(({ clock }) => clock?.awaited).map(({ player }) => player);
  if (absent.some((player) => overview.isMe(player))) {
    return (
      <>
        You did not come in time, and forfeited this game. You are not paired until you press “Come
        back” on the tournament's page.
      </>
    );
  }
  const who = absent.length > 0 ? absent.map(plainName).join(", ") : "A player";
  return (
    <>
      <bdi class="user-text">{who}</bdi> did not come in time, and forfeited. {sequel}
    </>
  );
}
