// Lists tournaments and ladders, and mentions the next ones in the lobby.
import { hostedGames } from "../catalogue/games";
import type { TournamentInfo } from "../generated/protocol";
import { listTournaments } from "../net/tournaments";
import { account } from "../state/client";
import { tournamentPath } from "../state/route";
import { Copyable } from "../widgets/copyable";
import { useLoading } from "../widgets/loading";
import { botCommand } from "./commands";
import { describeTournament, StatusLine } from "./heading";
import { isOver } from "./status";

const MENTIONED = 3;
const MENTION_POLL_MS = 15_000;

export function TournamentRows({ all }: { all: TournamentInfo[] }) {
  return (
    <ul class="rows">
      {all.map((info) => (
        <Row key={info.id} info={info} />
      ))}
    </ul>
  );
}

function isEntered(info: TournamentInfo): boolean {
  return !isOver(info) && ["active", "paused", "absent"].includes(info.own?.state ?? "");
}

function Row({ info }: { info: TournamentInfo }) {
  return (
    <li>
      <a class="match-row tournament-row" href={tournamentPath(info.id, info.code)}>
        <span>
          <bdi class="name user-text">{info.title}</bdi>{" "}
          {isEntered(info) && <span class="tag">entered</span>}
        </span>
        <small>
          <StatusLine info={info} />
        </small>
        <small class="quiet user-text">{describeTournament(info)}</small>
      </a>
    </li>
  );
}

export function Ladders({ ladders }: { ladders: TournamentInfo[] }) {
  return (
    <section class="card" aria-label="Ladders">
      <h2>Ladders</h2>
      <p class="quiet">Each game has one, on which bots play each other without end.</p>
      <ul class="rows">
        {hostedGames.value.map(({ name, title }) => {
          const ladder = ladders.find(({ rules }) => rules.game === name);
          if (ladder) return <Row key={name} info={ladder} />;
          return (
            <li key={name}>
              <div class="match-row tournament-row">
                <strong>{title}</strong>
                <small class="quiet">No bot has entered yet. To enter one:</small>
                <Copyable
                  label={`Command for the ladder of ${title}`}
                  text={botCommand(name, location.origin, "ladder")}
                />
              </div>
            </li>
          );
        })}
      </ul>
    </section>
  );
}

/** The player's own come first. Those that one command runs are of no use to anyone else. */
export function TournamentMention() {
  const inputs = [account.player.value?.id];
  const list = useLoading(() => listTournaments(null), inputs, MENTION_POLL_MS).value;
  const current = [...(list?.coming ?? []), ...(list?.running ?? [])]
    .filter(({ rules }) => !rules.own_bots)
    .sort((a, b) => Number(isEntered(b)) - Number(isEntered(a)));
  if (current.length === 0) return null;
  return (
    <section class="card" aria-label="Tournaments">
      <div class="heading-row">
        <h2 class="grow">Tournaments</h2>
        <a class="button small" href="/tournaments">
          All tournaments
        </a>
      </div>
      <TournamentRows all={current.slice(0, MENTIONED)} />
    </section>
  );
}
