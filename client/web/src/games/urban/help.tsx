// Explains a scenario's rules and keys.
import type { Scenario } from "../../generated/urban";
import { keyLabel } from "../../widgets/key-labels";
import { KeyList } from "../../widgets/key-list";
import { missionOf, openOf, protestOf } from "./figures";
import { ORDER_KEYS, walkingLabel } from "./keys";
import { MoodKey } from "./moods";

const moving = () => [
  ["Click, tap", "Go there, or attack"],
  [walkingLabel(), "Walk, as the arrows do"],
  [`Shift, ${keyLabel(ORDER_KEYS.run)}`, "Run, while your stamina lasts"],
  ["Wheel, + −", "Zoom, as a pinch does; drag to look round"],
];
const LEADING = [
  ["1 to 4", "Order the squad"],
  ["Right click", "Send the squad there"],
];
const speaking = () => [[keyLabel(ORDER_KEYS.speak), "Leaders speak, or fall silent"]];
const roaming = () => [
  [keyLabel(ORDER_KEYS.attack), "Attack the nearest"],
  [keyLabel(ORDER_KEYS.wave), "Wave"],
  [keyLabel(ORDER_KEYS.drink), "Drink a potion"],
  ["Enter, Esc", "Begin to chat, and stop"],
];

export function Help({ scenario }: { scenario: Scenario }) {
  const [mission, open, protest] = [missionOf(scenario), openOf(scenario), protestOf(scenario)];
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
            {mission.fog &&
              " You see only the opponents that your side sees. Spectators see no agents until the match is over, so that they cannot tip anyone off."}
          </p>
        </>
      )}
      {open && (
        <>
          <p>
            A coin is worth {open.points.coin}, a new district {open.points.district}, and downing
            someone {open.points.down}. A treasure is worth {open.points.treasure}, and lies at the
            end of a back street or behind a yellow door. A key opens such a door: those on busier
            streets hide only coins. Food and potions heal. The spiny ones are monsters, and they
            learn.
          </p>
          <p>
            Chat and waves carry {open.chat_m} m, and earn {open.points.greeting} now and then if
            someone is there to notice.
          </p>
          <p>
            If you are away for {open.absent_s} s, you go indoors, where nobody can hurt you. You
            keep your points and things for a day, or until the city is nearly full.
          </p>
        </>
      )}
      {protest && (
        <>
          <p>
            The crowd is counted every {protest.count_s} s. The leaders (circles) score{" "}
            {protest.points.watching} for each citizen who watches and {protest.points.chanting} for
            each who chants. They cannot speak at a run, and an audience tires in time.
          </p>
          <p>
            The stewards (hexagons) score {protest.points.peace}, less {protest.points.unrest} for
            each who riots or flees. They calm those near them. A shove hurts nobody, but frightens
            the crowd.
          </p>
        </>
      )}
      <p>Citizens take fright at a fight, and catch each other's moods:</p>
      <MoodKey />
      <KeyList
        keys={[...moving(), ...(open ? roaming() : LEADING), ...(protest ? speaking() : [])]}
      />
    </div>
  );
}
