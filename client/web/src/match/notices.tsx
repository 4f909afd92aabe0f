// Notices that a match is aborted, paused, slowed, unrated or for bots only, or that time ran out.
import { BOTS_ONLY, findGame } from "../catalogue/games";
import { isNoShow } from "../catalogue/outcome";
import type { MatchInfo, Occupant, Player, Unrated } from "../generated/protocol";
import { overview } from "../state/client";
import { awaited } from "../state/overview";
import { count } from "../widgets/format";
import { PlayerName } from "../widgets/player-name";
import { ForfeitTime, NoShow } from "./tournament";

const UNRATED: Record<Exclude<Unrated, "open">, string> = {
  seeded: "its creator chose the seed, and can know what chance will bring",
  fast: "it does not keep to real time",
  shared_seats: "one player holds several seats",
  not_played: "one of its players never began to play",
};

function named(player: Player) {
  return overview.isMe(player) ? "You" : <PlayerName inline player={player} />;
}

function timeout({ player, retired, clock }: Occupant) {
  if (retired)
    return retired === "forfeited" && <>{named(player)} ran out of time and forfeited.</>;
  const turns = clock?.missed_turns ?? 0;
  const times = turns > 1 ? ` on ${count(turns, "turn")} in a row` : "";
  const warning = overview.isMe(player) ? "you. Missing more turns forfeits the match" : "them";
  return (
    turns > 0 && (
      <>
        {named(player)} ran out of time{times}, and the server moved for {warning}.
      </>
    )
  );
}

export function Notices({ info }: { info: MatchInfo }) {
  const absent = awaited(info);
  const notices = [
    ...absent.map(({ seat, player, clock }) => (
      <span key={seat}>
        Waiting for <PlayerName inline player={player} /> to come. No clock runs until then.
        {info.tournament && clock?.due_at_ms && <ForfeitTime atMs={clock.due_at_ms} />}
      </span>
    )),
    ...(info.status === "running" ? info.seats.map(timeout) : []),
    !!findGame(info.game)?.botsOnly && BOTS_ONLY,
    isNoShow(info) && <NoShow key="no-show" info={info} />,
    info.status === "aborted" &&
      !isNoShow(info) &&
      `Aborted: ${info.abort_reason ?? "it has no result"}.`,
    info.paused !== null &&
      absent.length === 0 &&
      `Paused, with the clocks stopped: ${info.paused}.`,
    info.slowed !== undefined && `Slower than real time: ${info.slowed}.`,
    info.unrated !== null && info.unrated !== "open" && `Unrated: ${UNRATED[info.unrated]}.`,
  ].filter((notice) => notice !== false);
  return (
    <>
      {notices.map((notice, place) => (
        <p key={place} class="notice" role="status">
          {notice}
        </p>
      ))}
    </>
  );
}
