// Notices that a match is aborted, paused, slowed, unrated or for bots only, that time ran out, or why a bot declined.
import { BOTS_ONLY, findGame } from "../catalogue/games";
import { isNoShow } from "../catalogue/outcome";
import type { MatchInfo, Occupant, Player, Unrated } from "../generated/protocol";
import { inbox, overview } from "../state/client";
import { awaited } from "../state/overview";
import { count } from "../widgets/format";
import { isBot, PlayerName } from "../widgets/player-name";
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

/** A bot gives its reason for declining in a letter, which comes just before its answer. */
function botReasons({ id }: MatchInfo) {
  const declined = overview.invitations.value.filter(
    (it) => it.invitation.match_id === id && it.state === "declined" && isBot(it.to),
  );
  return inbox.letters.value.map(
    ({ id, from, at_ms, content }) =>
      "text" in content &&
      declined.some(
        (it) => it.to.id === from.id && at_ms >= it.sent_at_ms && at_ms <= (it.settled_at_ms ?? 0),
      ) && (
        <span key={id}>
          <PlayerName inline player={from} />: <bdi>{content.text}</bdi>
        </span>
      ),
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
    ...(info.seed_hash === null ? botReasons(info) : []),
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
