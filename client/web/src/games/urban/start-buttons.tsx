// The lobby's buttons that start a mission, a protest or an open city.
import type { Plan } from "../../catalogue/game";
import type { Player } from "../../generated/protocol";
import { createMatch, joinMatch } from "../../lobby/seating";
import { connection } from "../../state/client";
import { Action } from "../../widgets/action";

const ROLES = [
  ["Blue", "cross the city"],
  ["Red", "intercept Blue"],
  ["Green", "protect Blue"],
];
const SIDES = [
  ["Lead a protest", "hold the crowd"],
  ["Steward a protest", "keep the peace"],
];
/** A city that a player opens has this many bots in it, and closes after this time. */
const [TOWNSFOLK, OPEN_S] = [8, 3600];

/** Joins the open city of the chosen town, or opens it. */
async function roam(plan: Plan, bots: Player[]): Promise<void> {
  const city = (await connection.get("matches", "list_matches")).find(
    ({ game, status, fast, options }) =>
      game === plan.game &&
      status === "running" &&
      !fast &&
      options.scenario === "roam" &&
      options.map === plan.options?.map,
  );
  if (city) return joinMatch(city.id, city.code);
  const options = { ...plan.options, scenario: "roam", time_limit_s: OPEN_S };
  return createMatch({ ...plan, options, seats: bots.length > 0 ? TOWNSFOLK + 1 : 1 }, bots);
}

export function StartButtons({ plan, house }: { plan: Plan; house: Player[] }) {
  const [squad, town = squad, , monster = town] = house;
  const protest = { ...plan, options: { ...plan.options, scenario: "protest" } };
  return (
    <>
      <h2>Roam</h2>
      <div class="offers">
        <Action
          class="primary"
          run={() => roam(plan, town && monster ? [town, town, town, monster] : [])}
        >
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
