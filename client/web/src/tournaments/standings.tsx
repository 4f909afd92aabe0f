// A tournament's table, and the key to its columns.
import type { ComponentChildren } from "preact";
import type { TournamentStanding } from "../generated/protocol";
import { overview } from "../state/client";
import { Table } from "../widgets/table";
import type { Column } from "./columns";
import { EntrantName, StateMark } from "./entrant";

interface Props {
  lines: TournamentStanding[];
  columns: Column[];
  /** Makes the names buttons. */
  open?(line: TournamentStanding): void;
  /** What stands at the end of a row. */
  end?: ((line: TournamentStanding) => ComponentChildren) | undefined;
}

export function Standings({ lines, columns, open, end }: Props) {
  const headings = ["#", "Entrant", ...columns.map(({ heading }) => heading), ...(end ? [""] : [])];
  const hints = Object.fromEntries(columns.map((it) => [it.heading, it.meaning ?? it.heading]));
  return (
    <Table class="entrant-table" label="Table" headings={headings} hints={hints}>
      {lines.map((line) => (
        <tr key={line.entrant} aria-current={overview.isMe(line.player)}>
          <td class="quiet">{line.place}</td>
          <NameCell line={line} open={open} />
          {columns.map(({ heading, isMain, text }) => (
            <td key={heading}>{isMain ? <strong>{text(line)}</strong> : text(line)}</td>
          ))}
          {end && <td>{end(line)}</td>}
        </tr>
      ))}
    </Table>
  );
}

export function NameCell({ line, open }: { line: TournamentStanding; open: Props["open"] }) {
  const name = <EntrantName line={line} />;
  return (
    <th scope="row">
      <div class="name-cell">
        {open ? (
          <button type="button" class="plain" onClick={() => open(line)}>
            {name}
          </button>
        ) : (
          name
        )}
        <StateMark line={line} />
      </div>
    </th>
  );
}

export function ColumnKey({ columns }: { columns: Column[] }) {
  return (
    <details class="folded">
      <summary>What the columns mean</summary>
      <dl>
        {columns
          .filter(({ meaning }) => meaning)
          .map(({ heading, meaning }) => (
            <div key={heading}>
              <dt>{heading}</dt> <dd>{meaning}</dd>
            </div>
          ))}
      </dl>
      <p>Tie-breaks count from left to right. Those whom nothing tells apart share a place.</p>
    </details>
  );
}
