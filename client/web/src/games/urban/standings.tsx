// Lists the squads, or the best scores of an open city.
import type { MatchInfo, Seat } from "../../generated/protocol";
import type { View } from "../../generated/urban";
import { count } from "../../widgets/format";
import { PlayerLink } from "../../widgets/player-name";
import { missionOf, roleOf } from "./figures";
import { SeatMark } from "./seat-mark";

const LEADERS = 5;

export function Standings({ info, view }: { info: MatchInfo; view: View }) {
  const { scenario, progress, sheet } = view;
  const leaders = progress.leaders.slice(0, LEADERS);
  if (sheet && view.seat !== null && leaders.every(([seat]) => seat !== view.seat)) {
    leaders.push([view.seat, sheet.score]);
  }
  const scores = progress.layout
    ? progress.squads.map(({ score }, seat) => [seat, score] as const)
    : leaders;
  if (info.status === "finished") return null;
  const away = progress.away ?? [];
  const present = info.seats.filter(({ seat }) => !away.includes(seat));
  return (
    <section class="city-standings" aria-label="Standings">
      {!progress.layout && (
        <p class="quiet">
          {count(present.length, "player")} in the city{away.length > 0 && `, ${away.length} away`}
        </p>
      )}
      <ol>
        {scores.map(([seat, score]) => {
          const occupant = info.seats.find((it) => it.seat === seat);
          return (
            occupant && (
              <li key={seat} aria-current={seat === view.seat}>
                <SeatMark scenario={scenario} seat={seat} />
                <PlayerLink player={occupant.player} />
                {progress.layout && <Members view={view} seat={seat} />}
                {away.includes(seat) && <small class="quiet">away</small>}
                <strong>{seat === view.seat ? (sheet?.score ?? score) : score}</strong>
              </li>
            )
          );
        })}
      </ol>
    </section>
  );
}

function Members({ view, seat }: { view: View; seat: Seat }) {
  const [role, squad] = [roleOf(view.scenario, seat), view.progress.squads[seat]];
  const [home, lost] = [squad?.home.length ?? 0, squad?.lost.length ?? 0];
  const fates = [
    [role.squad - home - lost, "in the streets"],
    [home, "home"],
    [lost, "lost"],
  ] as const;
  return (
    <small class="quiet">
      <bdi>{role.name}</bdi>
      {missionOf(view.scenario) &&
        `: ${fates.flatMap(([many, fate]) => (many > 0 ? `${many} ${fate}` : [])).join(", ")}`}
    </small>
  );
}
