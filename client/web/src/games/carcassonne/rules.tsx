// Carcassonne's rules and keys, in brief.
import type { Farms, Options } from "../../generated/carcassonne";
import { KeyList } from "../../widgets/key-list";
import { Table } from "../../widgets/table";
import { HAND_NOTE, NEXT_TILE_NOTE, SETS, specialPieces } from "./sets";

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
  ["Enter", "Confirm"],
  ["Esc", "Take the tile back"],
  ["+ − 0", "Zoom, or show all"],
  ["W A S D", "Move the board"],
  ["↑ ↓", "In the list of moves, look back"],
  ["← → Home End", "Step through a replay"],
];

/** The keys that draft a move in a match with these options. */
function draftKeys({ expansions = [], hand }: Options): string[][] {
  return [
    ...(hand === 3 ? [["1 2 3", "Choose a tile"]] : []),
    ["Arrows, N", "Choose a cell"],
    ["R", "Rotate"],
    ["F", "Choose the follower"],
    ...(specialPieces(expansions).length > 0 ? [["P", "Change the piece on that spot"]] : []),
    ...(expansions.includes("abbot") ? [["B", "Recall the abbot"]] : []),
  ];
}

/** The keys in one line, for the board itself. */
export function playHint({ expansions = [], hand }: Options): string {
  return [
    hand === 3 ? "1 to 3 choose a tile, arrows a cell" : "Arrows choose a cell",
    "R rotates, F chooses a follower",
    ...(specialPieces(expansions).length > 0 ? ["P changes the piece"] : []),
    ...(expansions.includes("abbot") ? ["B recalls the abbot"] : []),
    "Enter confirms, Esc undoes.",
  ].join(", ");
}

export function Rules({ options }: { options: Options }) {
  const { farms, expansions = [], hand, next_tile } = options;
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
      {hand === 3 ? <p>{HAND_NOTE}</p> : next_tile && <p>{NEXT_TILE_NOTE}</p>}
      {expansions.map((set) => (
        <section key={set} class="set-rules">
          <h2>{SETS[set].title}</h2>
          <ul>
            {SETS[set].rules.map((rule) => (
              <li key={rule}>{rule}</li>
            ))}
          </ul>
        </section>
      ))}
      {expansions.length > 0 && !expansions.includes("abbot") && (
        <p>Without the abbot, a garden is only scenery.</p>
      )}
      <p>
        The game ends with the last tile. If a turn's time runs out the server lays your tile, and
        three times in a row forfeit. So does running out of a clock for the whole game. A cross
        marks a cell that no tile left can fill.
      </p>
      <KeyList keys={[...draftKeys(options), ...KEYS]} />
    </div>
  );
}
