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
      <GuestTag player={player} />
      {isBot(player) && <span class="tag">bot</span>}
      {rating && <span class="rating">{formatRating(rating)}</span>}
    </span>
  );
}

/** A name within a sentence, where a bot's tag would only be in the way. */
export function InlineName({ player }: Props) {
  return (
    <span class="player">
      <bdi class="name">{player.name}</bdi>
      <GuestTag player={player} />
    </span>
  );
}

/** A guest may bear a member's name. The tag is a box of its own, which no text can draw or move. */
function GuestTag({ player }: Props) {
  return player.kind === "guest" ? <span class="tag guest">guest</span> : null;
}

/** A name where only text will do. The mark comes first, so that a long name cannot push it out. */
export function plainName({ kind, name }: Player): string {
  return kind === "guest" ? `Guest: ${name}` : name;
}

export function PlayerLink(props: Props) {
  return (
    <a class="player-link" href={`/p/${props.player.id}`}>
      <PlayerName {...props} />
    </a>
  );
}
