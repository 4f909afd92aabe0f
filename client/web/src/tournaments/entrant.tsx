// Names an entrant, with a bot's version and whether they are being paired.
import type { EntrantState, TournamentStanding } from "../generated/protocol";
import { isBot, PlayerName } from "../widgets/player-name";

export type Entrants = ReadonlyMap<number, TournamentStanding>;

const STATES: Record<EntrantState, string | null> = {
  active: null,
  paused: "on a break",
  absent: "absent",
  withdrawn: "withdrawn",
  removed: "removed",
};

/** A game may name an entrant a moment before the table does. */
export function EntrantName({ line }: { line: TournamentStanding | undefined }) {
  if (!line) return <span class="quiet">A new entrant</span>;
  return (
    <span class="entrant">
      <PlayerName player={line.player} />
      {line.version && (
        <bdi class="version quiet" title={line.version}>
          {line.version}
        </bdi>
      )}
    </span>
  );
}

export function StateMark({ line: { state, player } }: { line: TournamentStanding }) {
  const text = state === "paused" && isBot(player) ? "away" : STATES[state];
  return text ? <small class="quiet">{text}</small> : null;
}

/** The bot that a gauntlet tests. */
export function candidateOf(standings: TournamentStanding[]): TournamentStanding | undefined {
  const first = Math.min(...standings.map(({ entrant }) => entrant));
  return standings.find(({ entrant }) => entrant === first);
}
