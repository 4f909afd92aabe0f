// Notices that a match is aborted, paused, slowed, unrated or for bots only.
import { BOTS_ONLY, findGame } from "../catalogue/games";
import type { MatchInfo, Unrated } from "../generated/protocol";

const UNRATED: Record<Exclude<Unrated, "open">, string> = {
  seeded: "its creator chose the seed, and can know what chance will bring",
  fast: "it does not keep to real time",
  shared_seats: "one player holds several seats",
  not_played: "one of its players never began to play",
};

export function Notices({ info }: { info: MatchInfo }) {
  const notices = [
    !!findGame(info.game)?.botsOnly && BOTS_ONLY,
    info.status === "aborted" && `Aborted: ${info.abort_reason ?? "it has no result"}.`,
    info.paused !== null && `Paused, with the clocks stopped: ${info.paused}.`,
    info.slowed !== undefined && `Slower than real time: ${info.slowed}.`,
    info.unrated !== null && info.unrated !== "open" && `Unrated: ${UNRATED[info.unrated]}.`,
  ].filter((notice) => notice !== false);
  return (
    <>
      {notices.map((notice) => (
        <p key={notice} class="notice" role="status">
          {notice}
        </p>
      ))}
    </>
  );
}
