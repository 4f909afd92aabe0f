// Shows where each seat's points came from, and what they would be if the game ended now.
import type { Kind, View } from "../../generated/carcassonne";
import type { Seat } from "../../generated/protocol";
import { SeatBadge } from "../../widgets/seat";
import { Table } from "../../widgets/table";
import { pointsFrom, type Step } from "./timeline";

const COLUMNS: [Kind, string][] = [
  ["city", "Cities"],
  ["road", "Roads"],
  ["cloister", "Cloisters"],
  ["garden", "Gardens"],
  ["field", "Fields"],
  ["goods", "Goods"],
];

export function Projection({ scores }: { scores: number[] }) {
  return (
    <p class="projection">
      <span class="quiet">If the game ended now</span>
      {scores.map((score, seat) => (
        <span key={seat}>
          <SeatBadge seat={seat} /> <strong>{score}</strong>
        </span>
      ))}
    </p>
  );
}

export function Explanation({ view, steps }: { view: View; steps: Step[] }) {
  const { farms, expansions = [] } = view.options;
  const shown: Partial<Record<Kind, boolean>> = {
    garden: expansions.includes("abbot"),
    field: view.over && farms !== "off",
    goods: view.over && expansions.includes("traders"),
  };
  const columns = COLUMNS.filter(([kind]) => shown[kind] ?? true);
  const isWide = columns.length > 4;
  const points = (seat: Seat, kind: Kind) => {
    const { inPlay, atEnd } = pointsFrom(steps, seat, kind);
    if (kind === "field" || kind === "goods") return atEnd;
    return view.over ? [inPlay, atEnd].join(isWide ? "+" : " + ") : inPlay;
  };
  return (
    <div class={isWide ? "point-sources many" : "point-sources"}>
      <p>{view.over ? ending(steps) : "Only what was finished has scored."}</p>
      <Table label="Where the points came from" headings={["", ...columns.map((it) => it[1])]}>
        {view.scores.map((_, seat) => (
          <tr key={seat}>
            <th>
              <SeatBadge seat={seat} />
            </th>
            {columns.map(([kind]) => (
              <td key={kind}>{points(seat, kind)}</td>
            ))}
          </tr>
        ))}
      </Table>
      {view.over && <small class="quiet">Finished during play + unfinished at the end</small>}
    </div>
  );
}

function ending(steps: Step[]): string {
  const last = steps.findLast(({ action }) => "tile" in action);
  return last?.action.type === "discarded"
    ? "The last tile fitted nowhere, which ends the game."
    : "The last tile was laid, which ends the game.";
}
