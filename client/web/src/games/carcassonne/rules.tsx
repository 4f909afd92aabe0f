// Carcassonne's rules and keys, in brief.
import type { Farms } from "../../generated/carcassonne";
import { KeyList } from "../../widgets/key-list";
import { Table } from "../../widgets/table";

const FIELDS: Record<Farms, string> = {
  modern: "A farmer lies on its field to the end, and earns 3 for each finished city beside it.",
  "first-edition":
    "A farmer lies on its field to the end. Each finished city then pays 4 to whoever has the most farmers around it.",
  off: "Farms are off in this match, so no follower goes on a field.",
};

const SCORES = [
  ["Road", "1 a tile", "1 a tile"],
  ["City", "2 a tile or pennant", "1 a tile or pennant"],
  ["Cloister", "9, when surrounded", "1, and 1 a neighbour"],
];

const KEYS = [
  ["Arrows, N", "Choose a cell"],
  ["R", "Rotate"],
  ["F", "Choose the follower"],
  ["Enter", "Confirm"],
  ["Esc", "Take the tile back"],
  ["+ − 0", "Zoom, or show all"],
  ["W A S D", "Move the board"],
  ["↑ ↓", "In the list of moves, look back"],
  ["← → Home End", "Step through a replay"],
];

export function Rules({ farms }: { farms: Farms }) {
  return (
    <div class="rules">
      <ol>
        <li>Lay your tile so that every edge matches its neighbour.</li>
        <li>You may put a follower on it, on a feature that nobody holds yet.</li>
        <li>
          A finished feature pays whoever has the most followers on it, and they all go home. Ties
          are paid in full.
        </li>
      </ol>
      <Table headings={["", "Finished", "At the end"]}>
        {SCORES.map(([feature, finished, unfinished]) => (
          <tr key={feature}>
            <th>{feature}</th>
            <td>{finished}</td>
            <td>{unfinished}</td>
          </tr>
        ))}
      </Table>
      <p>{FIELDS[farms]}</p>
      <p>
        The game ends with the last tile. If a turn's time runs out the server lays your tile, and
        three times in a row forfeit. So does running out of a clock for the whole game. A cross
        marks a cell that no tile left can fill.
      </p>
      <KeyList keys={KEYS} />
    </div>
  );
}
