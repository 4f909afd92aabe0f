// Lists matches with their players and settings.
import type { ComponentChildren } from "preact";
import { findGame, gameTitle, hosting } from "../catalogue/games";
import type { MatchInfo } from "../generated/protocol";
import { matchPath } from "../state/route";
import { formatAge, formatDuration } from "../widgets/format";
import { PlayerName } from "../widgets/player-name";

const NAMES_SHOWN = 6;

/** The game, the clock, and whatever is out of the ordinary. */
export function describeMatch(info: MatchInfo): string {
  const hosted = hosting(info.game);
  const unusual = (findGame(info.game)?.options ?? [])
    .filter(
      ({ key, prominent }) => prominent || (hosted && info.options[key] !== hosted.options[key]),
    )
    .map(({ key, label, choices }) => {
      const chosen = choices.find(({ value }) => value === info.options[key]);
      return `${label}: ${chosen?.label ?? info.options[key]}`.toLowerCase();
    });
  return [
    gameTitle(info.game),
    ...(hosted?.real_time ? [] : [`${formatDuration(info.turn_ms)} a turn`]),
    ...unusual,
    ...(info.code === null ? [] : ["private"]),
    ...(info.unrated === null ? [] : ["unrated"]),
  ].join(" · ");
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
          {end(info)}
        </li>
      ))}
    </ul>
  );
}
