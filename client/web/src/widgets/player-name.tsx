// Shows a player's name with its tags, as text or as a link.
import type { Player, PlayerKind, Rating } from "../generated/protocol";
import { formatRating } from "./format";

export const KIND_NAMES: Record<PlayerKind, string> = {
  guest: "Guest",
  member: "Member",
  bot: "Bot",
  house_bot: "The host's bot",
};

export function isBot({ kind }: Player): boolean {
  return kind === "bot" || kind === "house_bot";
}

interface Props {
  player: Player;
  rating?: Rating;
  /** Whether it stands within a sentence, where a bot's tag would only be in the way. */
  inline?: boolean;
}

/** A name as it was typed, isolated so that right-to-left text leaves its neighbours alone. */
export function PlayerName({ player, rating, inline }: Props) {
  return (
    <span class="player">
      <bdi class="name">{player.name}</bdi>
      {/* A guest may bear a member's name. No text can draw or move the tag's own box. */}
      {player.kind === "guest" && <span class="tag guest">guest</span>}
      {isBot(player) && !inline && <span class="tag">bot</span>}
      {rating && <span class="rating">{formatRating(rating)}</span>}
    </span>
  );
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
