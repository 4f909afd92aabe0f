// Sorts a city's figures into citizens, items and agents, and tells their roles and sides.
import type { MatchInfo, PlayerId, Seat } from "../../generated/protocol";
import {
  FIRST_AGENT,
  FIRST_ITEM,
  type Item,
  type Part,
  type Role,
  type Scenario,
  SQUAD,
} from "../../generated/urban";
import type { Point } from "../../maths";
import type { Figure } from "../../netcode/crowd/scene";

const ITEMS: Item[] = ["food", "potion", "key", "coin", "treasure"];
const PART_COLOURS = {
  traveller: "#1f6fd0",
  interceptor: "#d7372f",
  guard: "#1f9d55",
  leader: "#8e4fc7",
  steward: "#1f9d55",
};
/** The parts that are on the second side. */
const OPPOSING: Part[] = ["interceptor", "steward"];
const WANDERER_COLOURS = [
  "#1f6fd0",
  "#e07b18",
  "#8e4fc7",
  "#0f9aa0",
  "#d0408f",
  "#6d8f1c",
  "#b8452f",
];

export interface Agent extends Figure {
  seat: Seat;
  member: number;
  role: Role;
  colour: string;
  /** From 100, and 0 if it is down. */
  health: number;
  waving: boolean;
  shielded: boolean;
  /** Its latest strike. The count changes with each. */
  strike: { count: number; bearing: number; rangeM: number; scripted?: true };
}

/** The city as it is to be drawn at one time. */
export interface Moment {
  /** It has a fraction. */
  tick: number;
  citizens: Figure[];
  items: { id: number; item: Item; at: Point }[];
  agents: Agent[];
  /** The agent that the player steers, its stamina in percent, and the corners ahead of it. */
  leader: (Agent & { stamina: number; winded: boolean; route: readonly Point[] }) | null;
  /** Whether the leader is in a fight that the server has settled, and takes no orders. */
  scripted?: boolean;
}

export function agentId(seat: Seat, member: number): number {
  return FIRST_AGENT + seat * SQUAD + member;
}

export function roleOf({ roles }: Scenario, seat: Seat): Role {
  return roles[seat % roles.length] as Role;
}

export function colourOf(scenario: Scenario, seat: Seat): string {
  const { part } = roleOf(scenario, seat);
  return part === "wanderer"
    ? String(WANDERER_COLOURS[seat % WANDERER_COLOURS.length])
    : PART_COLOURS[part];
}

/** 0 or 1, outside an open city. */
export function sideOf(scenario: Scenario, seat: Seat): number {
  return Number(OPPOSING.includes(roleOf(scenario, seat).part));
}

export function areAllies(scenario: Scenario, a: Seat, b: Seat): boolean {
  return a === b || (!openOf(scenario) && sideOf(scenario, a) === sideOf(scenario, b));
}

export function missionOf({ mode }: Scenario) {
  return "mission" in mode ? mode.mission : null;
}

export function openOf({ mode }: Scenario) {
  return "open" in mode ? mode.open : null;
}

export function protestOf({ mode }: Scenario) {
  return "protest" in mode ? mode.protest : null;
}

/** The seats that the monsters' model holds. */
export function monstersOf({ seats }: MatchInfo): Set<Seat> {
  return new Set(seats.filter(({ bot }) => bot?.name === "monster").map(({ seat }) => seat));
}

/** The match, with a number after the name at each seat of a bot that holds several. */
export function withDistinctNames(info: MatchInfo): MatchInfo {
  const held = new Map<PlayerId, Seat[]>();
  for (const { seat, player } of info.seats)
    held.set(player.id, [...(held.get(player.id) ?? []), seat]);
  const seats = info.seats.map((it) =>
    held.get(it.player.id)?.length === 1
      ? it
      : { ...it, player: { ...it.player, name: `${it.player.name} (${it.seat + 1})` } },
  );
  return { ...info, seats };
}

/** Sorts figures by what they are. There is no leader yet. */
export function momentOf(scenario: Scenario, tick: number, figures: Figure[]): Moment {
  const moment: Moment = { tick, citizens: [], items: [], agents: [], leader: null };
  for (const figure of figures) {
    const { id, at, looks } = figure;
    if (id < FIRST_ITEM) {
      moment.citizens.push(figure);
    } else if (id < FIRST_AGENT) {
      moment.items.push({ id, at, item: ITEMS[looks[0] - 1] ?? "coin" });
    } else {
      const [health, flags, bearing, rangeM, count] = looks;
      const [seat, member] = [Math.floor((id - FIRST_AGENT) / SQUAD), (id - FIRST_AGENT) % SQUAD];
      const [role, colour] = [roleOf(scenario, seat), colourOf(scenario, seat)];
      const strike = { count, rangeM, bearing: (bearing / 128) * Math.PI };
      const condition = { health, waving: (flags & 4) > 0, shielded: (flags & 8) > 0 };
      moment.agents.push({ ...figure, ...condition, seat, member, role, colour, strike });
    }
  }
  return moment;
}
