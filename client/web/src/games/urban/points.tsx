// Shows where the points have come from: each side's, or a roamer's own.
import type { ComponentChildren } from "preact";
import type { PointSource, View } from "../../generated/urban";
import { count } from "../../widgets/format";
import { openOf } from "./figures";
import { SeatMark } from "./seat-mark";
import { sidesOf } from "./sides";

const SOURCES: Record<PointSource, (many: number) => string> = {
  arrival: (many) => `${count(many, "traveller")} home`,
  haste: () => "Time to spare",
  interception: (many) => `${count(many, "traveller")} stopped`,
  lateness: (many) => `${count(many, "traveller")} too late`,
  survivor: (many) => count(many, "survivor"),
  watching: (many) => `${many} counted watching`,
  chanting: (many) => `${many} counted chanting`,
  peace: (many) => `Peace at ${count(many, "count")}`,
  unrest: (many) => `${many} counted rioting or fleeing`,
};

type Row = readonly [label: string, points: number];

function Sum({ title, total, rows }: { title: ComponentChildren; total: number; rows: Row[] }) {
  return (
    <tbody>
      <tr>
        <th scope="row">{title}</th>
        <th scope="row">{total}</th>
      </tr>
      {rows.map(([label, points]) => (
        <tr key={label}>
          <td>{label}</td>
          <td>{points < 0 ? `−${-points}` : points}</td>
        </tr>
      ))}
    </tbody>
  );
}

export function Points({ view }: { view: View }) {
  const [{ scenario, progress, sheet }, worth] = [view, openOf(view.scenario)?.points];
  if (worth && !sheet) return null;
  return (
    <table class="city-points" aria-label="Points">
      {worth && sheet && (
        <Sum
          title="Your points"
          total={sheet.score}
          rows={(
            [
              [sheet.coins, "coin", worth.coin],
              [sheet.treasures, "treasure", worth.treasure],
              [sheet.districts.length, "district", worth.district],
              [sheet.downs, "knockdown", worth.down],
              [sheet.greetings, "greeting", worth.greeting],
            ] as const
          ).map(([many, what, each]) => [count(many, what), many * each])}
        />
      )}
      {sidesOf(view).map(({ side, name, seats, score }) => (
        <Sum
          key={side}
          title={
            <>
              {seats.map((seat) => (
                <SeatMark key={seat} scenario={scenario} seat={seat} />
              ))}
              <bdi>{name}</bdi>
            </>
          }
          total={score}
          rows={(progress.points ?? [])
            .filter((it) => it.side === side && (it.source !== "lateness" || it.count > 0))
            .map((it) => [SOURCES[it.source](it.count), it.points])}
        />
      ))}
    </table>
  );
}
