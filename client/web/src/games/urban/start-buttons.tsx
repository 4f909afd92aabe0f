// The lobby's buttons that start a mission, a protest or an open city.
import type { Plan } from "../../catalogue/game";
import type { Player } from "../../generated/protocol";
import { createMatch } from "../../lobby/seating";
import { Action } from "../../widgets/action";
import { enterCity } from "./shared-city";

const ROLES = [
  ["Blue", "cross the city"],
  ["Red", "intercept Blue"],
  ["Green", "protect Blue"],
];
const SIDES = [
  ["Lead a protest", "hold the crowd"],
  ["Steward a protest", "keep the peace"],
];

export function StartButtons({ plan, house }: { plan: Plan; house: Player[] }) {
  const [squad, town = squad] = house;
  const protest = { ...plan, options: { ...plan.options, scenario: "protest" } };
  return (
    <>
      <h2>Roam</h2>
      <div class="offers">
        <Action class="primary" run={() => enterCity(plan)}>
          Enter the city <small>explore, collect, chat or fight</small>
        </Action>
      </div>
      <h2>With bots</h2>
      <div class="offers">
        {squad && town ? (
          ROLES.map(([role, aim], seat) => (
            <Action
              key={role}
              class="primary"
              run={() => createMatch({ ...plan, seats: ROLES.length }, [squad, town], seat)}
            >
              Lead {role} <small>{aim}</small>
            </Action>
          ))
        ) : (
          <p class="quiet pending">None of the host's bots is online.</p>
        )}
        {squad &&
          SIDES.map(([side, aim], seat) => (
            <Action key={side} class="primary" run={() => createMatch(protest, [squad], seat)}>
              {side} <small>{aim}</small>
            </Action>
          ))}
      </div>
    </>
  );
}
