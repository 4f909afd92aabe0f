import type { Scenario } from "../../generated/urban";
import { KeyList } from "../../widgets/key-list";
import { missionOf, openOf } from "./cast";

const MOVING = [
  ["Click", "Go there, or attack"],
  ["W A S D", "Walk, as the arrows do"],
  ["Shift, R", "Run, while your stamina lasts"],
  ["Wheel, + −", "Zoom; drag to look round"],
];
const LEADING = [
  ["1 to 4", "Order the squad"],
  ["Right click", "Send the squad there"],
];
const ROAMING = [
  ["F", "Attack the nearest"],
  ["E, Q", "Wave, drink a potion"],
  ["Enter", "Chat"],
];

export function Help({ scenario }: { scenario: Scenario }) {
  const [mission, open] = [missionOf(scenario), openOf(scenario)];
  return (
    <div class="rules">
      {mission && (
        <>
          <p>
            The travellers (circles) score {mission.points.arrival} for each that reaches a haven,
            and up to {mission.points.haste} more for haste. Their guards (hexagons) share that
            score. The interceptors (diamonds) score {mission.points.interception} for each that
            does not. Every survivor adds {mission.points.survivor}.
          </p>
          <p>
            Agents strike by themselves unless they are running. Food heals.
            {mission.fog && " You see only the opponents that your side sees."}
          </p>
        </>
      )}
      {open && (
        <>
          <p>
            A coin is worth {open.points.coin}, a new district {open.points.district}, and downing
            someone {open.points.down}. A key opens a yellow door to a treasure, worth{" "}
            {open.points.treasure}. Food and potions heal.
          </p>
          <p>
            Chat and waves carry {open.chat_m} m, and earn {open.points.greeting} now and then if
            someone is there to notice.
          </p>
        </>
      )}
      <KeyList keys={[...MOVING, ...(open ? ROAMING : LEADING)]} />
    </div>
  );
}
