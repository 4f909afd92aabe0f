// Shows the objective, the clock, and how the player is doing.
import { type Item, type Sheet, TICK_MS, type View } from "../../../generated/urban";

import { formatClock } from "../../../widgets/format";
import { ICONS, INK } from "../art/items";
import type { City } from "../city";
import { travellersOf } from "../ending";
import { type Moment, missionOf, protestOf, roleOf } from "../figures";
import { MoodKey } from "../moods";
import { sidesOf } from "../sides";

const AIMS = {
  traveller: "Get your squad to a haven",
  interceptor: "Stop them from reaching a haven",
  guard: "Get the travellers safely to a haven",
  wanderer: "Explore, collect, chat or fight",
  leader: "Speak where many hear you",
  steward: "Calm those who riot or flee",
};

function Count({ item, count, label }: { item: Item; count: number; label: string }) {
  return (
    <li title={label}>
      <svg viewBox="-11 -11 22 22" role="img" aria-label={label} stroke={INK}>
        {ICONS[item].map(([d, fill]) => (
          <path key={d} d={d} fill={fill} />
        ))}
      </svg>
      {count}
    </li>
  );
}

function Inventory({ sheet, city }: { sheet: Sheet; city: City }) {
  return (
    <>
      <p>
        <b data-score>{sheet.score}</b> points · {sheet.districts.length} of{" "}
        {city.details.districts.length} districts
      </p>
      <ul class="inventory">
        <Count item="coin" count={sheet.coins} label="Coins" />
        <Count item="treasure" count={sheet.treasures} label="Treasures" />
        <Count item="key" count={sheet.keys} label="Keys" />
        <Count item="potion" count={sheet.potions} label="Potions" />
      </ul>
    </>
  );
}

function Meter({ label, value, low }: { label: string; value: number; low: boolean }) {
  return (
    <label class="meter" data-kind={label} data-low={low}>
      {label} <progress max={100} value={value} />
    </label>
  );
}

export function Brief({ view, city, moment }: { view: View; city: City; moment: Moment | null }) {
  const [{ scenario, seat, progress, sheet }, leader] = [view, moment?.leader];
  const sinceMs = Math.max((moment?.tick ?? 0) - (progress.starts ?? Infinity), 0) * TICK_MS;
  const { all, home, lost } = travellersOf(view);

  return (
    <section class="city-brief" aria-label="Objective">
      <h2>
        <bdi>{city.details.name}</bdi>
        {scenario.time_limit_s > 0 && (
          <span role="timer">{formatClock(scenario.time_limit_s * 1000 - sinceMs)}</span>
        )}
      </h2>
      {seat !== null && !progress.over && <p>{AIMS[roleOf(scenario, seat).part]}</p>}
      {protestOf(scenario) && !progress.over && <MoodKey counts={progress.crowd} />}
      {missionOf(scenario) && !progress.over && (
        <p>
          <b>{home}</b> of {all} home · {lost} lost
        </p>
      )}
      {!progress.over &&
        sidesOf(view).map(({ side, name, score }) => (
          <p key={side} class="city-side">
            <bdi>{name}</bdi> <b>{score}</b>
          </p>
        ))}
      {sheet && <Inventory sheet={sheet} city={city} />}
      {leader && !protestOf(scenario) && (
        <Meter label="Health" value={leader.health} low={leader.health <= 35} />
      )}
      {leader && <Meter label="Stamina" value={leader.stamina} low={leader.winded} />}
    </section>
  );
}
