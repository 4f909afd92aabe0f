// Turns the player's clicks and keys into orders for the squad.
import { signal } from "@preact/signals";
import type { Seat } from "../../generated/protocol";
import type { Scenario, Task } from "../../generated/urban";
import { distance, type Point } from "../../maths";
import type { Orders } from "../../netcode/input-codec";
import type { Stored } from "../../state/stored";
import { type Agent, areAllies, type Moment } from "./figures";
import { Keys } from "./keys";
import { writeOrders } from "./orders";

/** What the rest of a squad does. `sending` waits for the player to say where. */
export type Stance = "follow" | "hold" | "sending" | "sent" | "charge";

/** The orders that stand until they are changed, and so must outlast the page. */
interface StandingOrders {
  task: Task;
  post: Point | null;
  stance: Stance;
  running: boolean;
  speaking: boolean;
}

/** A drink or a wave is asked for this long, so that a lost datagram does not lose it. */
const PULSE_MS = 400;
/** Further from its leader than this, a follower is told the way, to within the second distance. */
const [LOST_M, ROUGHLY_M] = [80, 8];

const go = ([x, y]: Point): Task => ({ go: [x, y] });

export class SquadController {
  readonly keys = new Keys();
  readonly stance = signal<Stance>("follow");
  readonly running = signal(false);
  /** Whether the leaders of a protest speak unless they run. */
  readonly speaking = signal(true);
  /** What the leader does while no key is held. */
  task: Task = "hold";
  /** Where the rest were sent. */
  post: Point | null = null;
  /** The latest that was drawn. */
  moment: Moment | null = null;
  hasMoved = false;
  private readonly until = { drink: 0, wave: 0 };

  private saved = "";

  /** It takes up the standing orders that `stored` has, and keeps them there. */
  constructor(
    private readonly scenario: Scenario,
    private readonly seat: Seat | null,
    private readonly stored: Stored,
  ) {
    const standing = stored.read<StandingOrders>();
    if (!standing) return;
    [this.task, this.post] = [standing.task, standing.post];
    this.stance.value = standing.stance;
    this.running.value = standing.running;
    this.speaking.value = standing.speaking;
  }

  get isRunning(): boolean {
    return this.running.peek() !== this.keys.shift;
  }

  /** The opponents that are known, the nearest to `from` first. */
  foes(from: Point): Agent[] {
    const { agents = [], leader } = this.moment ?? {};
    return agents
      .filter((it) => leader && it.health > 0 && !areAllies(this.scenario, it.seat, leader.seat))
      .sort((a, b) => distance(a.at, from) - distance(b.at, from));
  }

  /** A click. An opponent within `aimM` of it is meant. */
  point(at: Point, aimM: number): void {
    if (this.stance.peek() === "sending") {
      this.send(at);
      return;
    }
    const foe = this.foes(at).find((it) => distance(it.at, at) < aimM);
    this.task = foe ? { attack: foe.id } : go(at);
  }

  send(at: Point): void {
    this.post = at;
    this.stance.value = "sent";
  }

  order(stance: Stance): void {
    this.post = null;
    this.stance.value = stance;
  }

  strike(): void {
    const [foe] = this.moment?.leader ? this.foes(this.moment.leader.at) : [];
    if (foe) this.task = { attack: foe.id };
  }

  pulse(action: "drink" | "wave"): void {
    this.until[action] = performance.now() + PULSE_MS;
  }

  orders(nowMs: number): Orders {
    const [leader, head] = [this.moment?.leader, this.keys.heading()];
    const target = typeof this.task === "object" && "attack" in this.task ? this.task.attack : null;
    // Just after a reload or a reconnection there is no leader either, and then the task stands.
    const endsTask = ({ id, seat, health }: Agent) =>
      health === 0 && (id === target || (!leader && seat === this.seat));
    this.hasMoved ||= head !== null || this.task !== "hold";
    if (head !== null || this.moment?.agents.some(endsTask)) this.task = "hold";
    this.save();
    const tasks = Array.from({ length: leader?.role.squad ?? 0 }, (_, member): Task => {
      if (member === leader?.member) return head === null ? this.task : { head };
      const agent = this.moment?.agents.find(
        (it) => it.seat === leader?.seat && it.member === member,
      );
      return agent && leader ? this.memberTask(agent, leader) : "hold";
    });
    const orders = tasks.map((task) => ({ task, run: this.isRunning }));
    const speaks = leader?.role.part === "leader" && this.speaking.peek();
    return writeOrders(orders, nowMs < this.until.drink, speaks || nowMs < this.until.wave);
  }

  private save(): void {
    const standing: StandingOrders = {
      task: this.task,
      post: this.post,
      stance: this.stance.peek(),
      running: this.running.peek(),
      speaking: this.speaking.peek(),
    };
    const text = JSON.stringify(standing);
    if (text !== this.saved) this.stored.set(text);
    this.saved = text;
  }

  private memberTask(agent: Agent, leader: Agent): Task {
    const stance = this.stance.peek();
    if (this.post) {
      // Each has a place of its own there.
      const angle = agent.member * 2.4;
      return go([this.post[0] + 1.6 * Math.cos(angle), this.post[1] + 1.6 * Math.sin(angle)]);
    }
    if (stance === "hold" || stance === "sending") return "hold";
    const [foe] = stance === "charge" ? this.foes(agent.at) : [];
    if (foe) return { attack: foe.id };
    if (typeof this.task === "object" && "attack" in this.task) return this.task;
    if (distance(agent.at, leader.at) < LOST_M) return { follow: leader.id };
    const rough = (axis: 0 | 1) => Math.round(leader.at[axis] / ROUGHLY_M) * ROUGHLY_M;
    return go([rough(0), rough(1)]);
  }
}
