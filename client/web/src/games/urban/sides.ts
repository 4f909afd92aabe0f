// Lists the two sides of a mission or a protest, with their names and scores.
import type { Seat } from "../../generated/protocol";
import type { View } from "../../generated/urban";
import { roleOf, sideOf } from "./figures";

export interface Side {
  side: number;
  /** Its roles, such as "Blue and Green". */
  name: string;
  seats: Seat[];
  score: number;
}

/** An open city has none. */
export function sidesOf({ scenario, progress: { squads } }: View): Side[] {
  return [0, 1].flatMap((side) => {
    const seats = [...squads.keys()].filter((seat) => sideOf(scenario, seat) === side);
    const name = [...new Set(seats.map((seat) => roleOf(scenario, seat).name))].join(" and ");
    const score = squads[seats[0] ?? -1]?.score;
    return score === undefined ? [] : { side, name, seats, score };
  });
}
