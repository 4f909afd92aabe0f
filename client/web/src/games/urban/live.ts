// Runs a live city: movement in and the squad's orders out, across reconnections.
import type { Seat } from "../../generated/protocol";
import { type Scenario, TICK_MS, type View } from "../../generated/urban";
import { clamp, distance, moved, type Point } from "../../maths";
import { Crowd } from "../../netcode/crowd/scene";
import { ORDERS, type Orders } from "../../netcode/input-codec";
import type { Own } from "../../netcode/prediction-client";
import type { MatchFeed } from "../../state/feed";
import { Stored } from "../../state/stored";
import { Watch, WatchSupervisor } from "../../state/watch";
import type { City } from "./city";
import { type Agent, agentId, type Moment, momentOf, openOf } from "./figures";
import { Scripts } from "./scripts";
import { SquadController } from "./squad-controller";

const FORMAT = { codec: ORDERS, tickPeriodMs: TICK_MS, ticksPerBeat: 1 };
/** The leader is predicted no further than this beyond its last exact pose. */
const PREDICTION_S = 0.4;
/** The time constant with which it is drawn towards there. Over a longer way it jumps. */
const [EASING_MS, JUMP_M] = [70, 5];

export class Live {
  readonly controller: SquadController;
  readonly supervisor: WatchSupervisor;
  private watch: { seat: Seat | null; it: Watch<Crowd, Orders> } | null = null;
  private readonly scripts = new Scripts();
  private drawn = { at: [0, 0] as Point, nowMs: 0 };

  constructor(
    private readonly feed: MatchFeed,
    private readonly city: City,
    private readonly scenario: Scenario,
  ) {
    const seat = feed.seat.peek();
    const stored = new Stored(`orders.${feed.id}.${seat}`, "sessionStorage");
    this.controller = new SquadController(scenario, seat, stored);
    this.supervisor = new WatchSupervisor(feed);
  }

  /** Watches until the result is called. */
  start(): () => void {
    return this.supervisor.start((link, seat) => {
      const options = { ...FORMAT, seat, scene: new Crowd(this.city, TICK_MS) };
      const it = new Watch(this.feed, link, "exact", options, {
        // A roamer whose tab is hidden falls silent, and so is taken off the streets.
        controls: (nowMs) =>
          document.hidden && openOf(this.scenario) ? ORDERS.none : this.controller.orders(nowMs),
        heard: (_, nowMs) => this.supervisor.heard(nowMs),
      });
      this.watch = { seat, it };
      return it;
    });
  }

  /** Between watches, the last moment stays. */
  moment(nowMs: number): Moment | null {
    if (!this.watch) return null;
    const [{ seat }, { client }] = [this.watch, this.watch.it];
    const tick = client.drawnTicks(nowMs);
    if (tick === null) return this.controller.moment;
    const { own, scene } = client;
    const moment = momentOf(this.scenario, tick, scene.figures(tick));
    const [health = 0, flags = 0, stamina = 0, member = 0] = own?.pose.looks ?? [];
    const agent = moment.agents.find(({ id }) => seat !== null && id === agentId(seat, member));
    if (own && agent) Object.assign(agent, this.predict(agent, own, tick, nowMs), { health });
    this.scripts.read(this.feed.progress.peek()?.entries ?? []);
    this.scripts.play(moment.agents, tick);
    if (own && agent && agent.health > 0) {
      moment.scripted = this.scripts.binds(agent.id, tick);
      moment.leader = {
        ...agent,
        stamina,
        winded: (flags & 2) > 0,
        route: scene.route(agent.id, tick),
      };
    }
    this.controller.moment = moment;
    return moment;
  }

  /** The leader goes on from its exact pose, the way that the keys point if any are held. */
  private predict({ id, role }: Agent, own: Own, tick: number, nowMs: number) {
    const [[x, y], [east, north]] = [own.pose.position, own.pose.velocity];
    const starts = (this.feed.progress.peek()?.view as View | undefined)?.progress.starts;
    const obeys = tick > (starts ?? Infinity) && !this.scripts.binds(id, tick);
    const head = obeys ? this.controller.keys.heading() : null;
    const speedMps = Math.max(Math.hypot(east, north), role.walk_mps);
    const velocity: Point =
      head === null ? [east, north] : [speedMps * Math.cos(head), speedMps * Math.sin(head)];
    const aheadS = clamp(((tick - own.tick) * TICK_MS) / 1000, 0, PREDICTION_S);
    const goal = this.city.reach([x, y], moved([x, y], velocity, aheadS));
    const left =
      distance(goal, this.drawn.at) > JUMP_M ? 0 : Math.exp((this.drawn.nowMs - nowMs) / EASING_MS);
    const coasted = moved(
      this.drawn.at,
      [east, north],
      Math.min(nowMs - this.drawn.nowMs, 100) / 1000,
    );
    const at = this.city.reach(goal, moved(goal, moved(coasted, goal, -1), left));
    this.drawn = { at, nowMs };
    return { at, velocity };
  }
}
