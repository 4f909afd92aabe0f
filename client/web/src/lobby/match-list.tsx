// Lists matches with their players and settings.
import type { ComponentChildren } from "preact";
import { findGame, gameTitle, hosting } from "../catalogue/games";
import { describeOptions } from "../catalogue/options";
import type { MatchInfo } from "../generated/protocol";
import { gameClock } from "../state/clocks";
import { matchPath } from "../state/route";
import { formatAge, formatDuration } from "../widgets/format";
import { PlayerName } from "../widgets/player-name";

const NAMES_SHOWN = 6;

/** A turn of a match with a game clock has this long, unless its creator said otherwise. */
const WEEK_MS = 7 * 86_400_000;

/** Its terms, and whether it is a tournament's, private or unrated. */
export function describeMatch(info: MatchInfo): string {
  const marks = [
    info.tournament !== undefined && "tournament",
    info.code !== null && "private",
    info.unrated !== null && "unrated",
  ];
  return [...describeTerms(info), ...marks.filter(Boolean)].join(" · ");
}

/** The game, the clocks, and the options that are out of the ordinary. */
export function describeTerms(info: Pick<MatchInfo, "game" | "turn_ms" | "options">): string[] {
  const clock = gameClock(info.options);
  const hosted = hosting(info.game);
  const fields = findGame(info.game)?.options ?? [];
  return [
    gameTitle(info.game),
    ...(clock ? [`clock ${clock.text}`] : []),
    ...(hosted?.real_time || (clock && info.turn_ms === WEEK_MS)
      ? []
      : [`${formatDuration(info.turn_ms)} a turn`]),
    ...describeOptions(fields, info.options, hosted?.options),
  ];
}

interface Props {
  matches: MatchInfo[];
  /** What stands at the end of a match's row. */
  end(info: MatchInfo): ComponentChildren;
}

export function MatchList({ matches, end }: Props) {
  return (
    <ul class="rows">
      {matches.map((info) => (
        <li key={info.id}>
          <MatchSummary info={info} />
          {end(info)}
        </li>
      ))}
    </ul>
  );
}

/** A link to a match that names its players and its terms. */
export function MatchSummary({ info }: { info: MatchInfo }) {
  return (
    <a class="match-row" href={matchPath(info.id, info.code)}>
      <span class="versus">
        {info.seats.slice(0, NAMES_SHOWN).map(({ seat, player, rating }) => (
          <PlayerName key={seat} player={player} rating={rating} />
        ))}
        {info.seats.length > NAMES_SHOWN && (
          <span class="quiet">and {info.seats.length - NAMES_SHOWN} more</span>
        )}
        {info.status === "waiting" && (
          <span class="quiet">
            {info.seats.length} of {info.size} seated
          </span>
        )}
      </span>
      <small class="quiet">
        {describeMatch(info)} · {formatAge(info.created_at_ms)}
      </small>
    </a>
  );
}
