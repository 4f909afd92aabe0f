import type { Player, Rating } from "../generated/protocol";
import { formatRating } from "./format";

export function isBot({ kind }: Player): boolean {
  return kind === "bot" || kind === "house_bot";
}

interface Props {
  player: Player;
  rating?: Rating;
}

/** A name as it was typed, isolated so that right-to-left text leaves its neighbours alone. */
export function PlayerName({ player, rating }: Props) {
  return (
    <span class="player">
      <bdi class="name">{player.name}</bdi>
      {isBot(player) && <span class="tag">bot</span>}
      {rating && <span class="rating">{formatRating(rating)}</span>}
    </span>
  );
}

export function PlayerLink(props: Props) {
  return (
    <a class="player-link" href={`/p/${props.player.id}`}>
      <PlayerName {...props} />
    </a>
  );
}
