// Plays out the fights that the server has settled ahead, sooner than a slow link could tell of them.
import type { Entry } from "../../generated/protocol";
import { type Event, type Script, TICK_MS } from "../../generated/urban";
import { distance } from "../../maths";
import type { Agent } from "./figures";

/** By this long after a script's end, the contracts have told the same. */
const CATCH_UP_TICKS = 1000 / TICK_MS;

export class Scripts {
  private scripts: Script[] = [];
  private upto = 0;

  /** Takes the scripts among the entries that are new. Each replaces any earlier one of its agents. */
  read(entries: Entry<unknown>[]): void {
    const fresh = entries.slice(entries.findLastIndex(({ seq }) => seq <= this.upto) + 1);
    this.upto = entries.at(-1)?.seq ?? 0;
    for (const { body } of fresh) {
      const event = typeof body === "object" && "happened" in body && (body.happened as Event);
      if (typeof event !== "object" || !("arbitrated" in event)) continue;
      const { agents } = event.arbitrated;
      const others = this.scripts.filter((it) => !it.agents.some((id) => agents.includes(id)));
      this.scripts = [...others, event.arbitrated];
    }
  }

  /** Whether an agent is held to its orders at a tick. */
  binds(id: number, tick: number): boolean {
    return this.scripts.some(
      (it) => it.agents.includes(id) && it.blows.length > 0 && tick < it.ends,
    );
  }

  /** Gives the agents the strikes and the wounds that their scripts have come to by a tick. */
  play(agents: Agent[], tick: number): void {
    this.scripts = this.scripts.filter(({ ends }) => tick < ends + CATCH_UP_TICKS);
    for (const script of this.scripts) {
      const pair = agents.filter(({ id }) => script.agents.includes(id));
      for (const blow of script.blows.filter((it) => it.tick <= tick)) {
        const striker = pair.find(({ id }) => id === blow.by);
        const target = pair.find(({ id }) => id !== blow.by);
        if (target) target.health = Math.min(target.health, blow.leaves ?? Infinity);
        if (!striker || !target) continue;
        const bearing = Math.atan2(target.at[1] - striker.at[1], target.at[0] - striker.at[0]);
        const rangeM = distance(striker.at, target.at);
        striker.strike = { count: blow.tick, bearing, rangeM, scripted: true };
      }
    }
  }
}
