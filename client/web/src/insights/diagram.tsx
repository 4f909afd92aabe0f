// Draws one player type's states, with what each does and where it leads.
import type { TypeDiagram, TypeModel } from "../generated/protocol";
import type { Point } from "../maths";
import { count, spelled } from "../widgets/format";
import { Table } from "../widgets/table";
import { habits, percent, SHOWN_STATES, StateBadge, stateColour } from "./legend";

const RING = 132;
/** A rarer transition has no arrow. */
const DRAWN = 0.15;

function toward([x, y]: Point, [toX, toY]: Point, distance: number): Point {
  const share = distance / Math.hypot(toX - x, toY - y);
  return [x + (toX - x) * share, y + (toY - y) * share];
}

interface Disc {
  at: Point;
  radius: number;
}

/** It bends to its right, so that the one that comes back does not lie on it. */
function Arrow({ from, to, odds, colour }: { from: Disc; to: Disc; odds: number; colour: string }) {
  const [[x, y], [toX, toY]] = [from.at, to.at];
  const bend: Point = [(x + toX) / 2 - (toY - y) * 0.16, (y + toY) / 2 + (toX - x) * 0.16];
  const [start, tip] = [toward(from.at, bend, from.radius), toward(to.at, bend, to.radius + 2)];
  const width = 0.6 + 4 * odds;
  const [neckX, neckY] = toward(tip, bend, 6 + width);
  const [acrossX, acrossY] = [(tip[1] - neckY) / 2, (neckX - tip[0]) / 2];
  return (
    <g>
      <title>{percent(odds)}</title>
      <path
        d={`M${start}Q${bend} ${neckX},${neckY}`}
        fill="none"
        stroke={colour}
        stroke-width={width}
      />
      <path
        d={`M${tip}L${neckX + acrossX},${neckY + acrossY} ${neckX - acrossX},${neckY - acrossY}z`}
        fill={colour}
      />
    </g>
  );
}

export function Diagram({ model, type }: { model: TypeModel; type: TypeDiagram }) {
  const shares = type.occupancy.slice(0, SHOWN_STATES);
  const discs = shares.map((share, state): Disc => {
    const angle = (2 * Math.PI * state) / shares.length;
    return {
      at: [RING * Math.sin(angle), -RING * Math.cos(angle)],
      radius: 9 + 22 * Math.sqrt(share),
    };
  });
  const odds = (from: number, to: number) => type.transition[from]?.[to] ?? 0;
  const hidden = type.occupancy.length - shares.length;
  return (
    <div class="diagram">
      <svg viewBox="-160 -160 320 320" role="img" aria-label={`The states of ${type.name}`}>
        {discs.flatMap((from, state) =>
          discs.map(
            (to, next) =>
              next !== state &&
              odds(state, next) >= DRAWN && (
                <Arrow
                  key={`${state} ${next}`}
                  from={from}
                  to={to}
                  odds={odds(state, next)}
                  colour={stateColour(state)}
                />
              ),
          ),
        )}
        {discs.map(({ at, radius }, state) => (
          <g key={state} transform={`translate(${at})`}>
            <circle r={radius} fill={stateColour(state)} />
            <text>{state + 1}</text>
          </g>
        ))}
      </svg>
      <div>
        <Table class="leaders" headings={["State", "Mostly does", "Time", "Stays"]}>
          {shares.map((share, state) => (
            <tr key={state}>
              <td>
                <StateBadge state={state} />
              </td>
              <td>
                {habits(model, type, state).map(({ action, odds }) => (
                  <span key={action} class="habit">
                    <bdi>{spelled(action)}</bdi> <small class="quiet">{percent(odds)}</small>
                  </span>
                ))}
              </td>
              <td>{percent(share)}</td>
              <td>{percent(odds(state, state))}</td>
            </tr>
          ))}
        </Table>
        <small class="quiet">
          A larger disc is a state in which more time is spent, and a thicker arrow a likelier step.
          {hidden > 0 && ` Not drawn: ${count(hidden, "rarer state")}.`}
        </small>
      </div>
    </div>
  );
}
