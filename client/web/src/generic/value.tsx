// Shows a JSON view: an object as a definition list, and a list of objects as a table.
import type { MatchInfo } from "../generated/protocol";
import { spelled } from "../widgets/format";
import { SeatName } from "../widgets/seat";
import { Table } from "../widgets/table";
import { isNested, phrase } from "./phrase";

/** The fields whose number is taken for a seat. */
const SEAT_FIELDS = ["seat", "turn", "winner"];

interface Props {
  info: MatchInfo;
  value: unknown;
  /** The field that holds it. */
  name?: string;
  /** 0 for the view itself. A list at 1 with an item for each seat is taken to be by seat. */
  depth: number;
}

export function Value({ info, value, name = "", depth }: Props) {
  const part = (value: unknown, name?: string) => (
    <Value info={info} value={value} name={name} depth={depth + 1} />
  );
  const occupant = SEAT_FIELDS.includes(name) && info.seats.find(({ seat }) => seat === value);
  if (occupant) return <SeatName info={info} seat={occupant.seat} />;
  const isList = Array.isArray(value);
  const bySeat = isList && depth === 1 && info.size > 1 && value.length === info.size;
  const isFlat = !isNested(value) || (isList && !bySeat && !value.some(isNested));
  if (isFlat || Object.keys(value).length === 0) return <bdi>{phrase(value)}</bdi>;
  if (isList && value.every(isNested)) {
    const rows = value.map((row) => new Map(Object.entries(row)));
    const columns = [...new Set(rows.flatMap((row) => [...row.keys()]))];
    return (
      <Table headings={[...(bySeat ? [""] : []), ...columns.map(spelled)]}>
        {rows.map((row, index) => (
          <tr key={index}>
            {bySeat && <th>{part(index, "seat")}</th>}
            {columns.map((key) => (
              <td key={key}>{row.has(key) && part(row.get(key), key)}</td>
            ))}
          </tr>
        ))}
      </Table>
    );
  }
  return (
    <dl>
      {Object.entries(value).map(([key, item], index) => (
        <div key={key}>
          <dt>{bySeat ? part(index, "seat") : spelled(key)}</dt>
          <dd>{part(item, key)}</dd>
        </div>
      ))}
    </dl>
  );
}
