// Turns the contracts of figures on foot into positions, none of them inside a wall.
import { distance, moved, type Point } from "../../maths";
import { KnownEntities, type ReplicationReceiver } from "../known-entities";
import type { Looks } from "../section";
import { type Entry, type Motion, readEntries } from "./record";

/** What nobody walks through. */
export interface Walls {
  /** How far a straight line gets: to `to` itself, or to just short of the first wall. */
  reach(from: Point, to: Point): Point;
}

export interface Figure {
  id: number;
  at: Point;
  /** Metres a second. */
  velocity: Point;
  looks: Looks;
}

/** The time constant with which a correction is blended in, and the time after which it is done. */
const [BLEND_S, BLENDED_S] = [0.25, 1.5];
/** A longer correction is not blended. */
const SNAP_M = 4;
const STILL: Point = [0, 0];

interface Entity {
  start: number;
  from: Point;
  looks: Looks;
  motion: Motion;
  /** How far from its contract it was drawn, and when. */
  offset?: { by: Point; at: number };
}

/** Where a walk has got to, its velocity, and how many corners it has passed. */
function walked(start: Point, corners: readonly Point[], speedMps: number, ageS: number) {
  let [from, leftM, passed] = [start, speedMps * ageS, 0];
  for (const to of corners) {
    const legM = distance(from, to);
    if (leftM < legM) {
      const way: Point = [(to[0] - from[0]) / legM, (to[1] - from[1]) / legM];
      return { at: moved(from, way, leftM), velocity: moved(STILL, way, speedMps), passed };
    }
    [from, leftM, passed] = [to, leftM - legM, passed + 1];
  }
  return { at: from, velocity: STILL, passed };
}

export class Crowd implements ReplicationReceiver {
  private readonly known: KnownEntities<Entity>;
  private readonly tickS: number;
  private drawnAt = Number.NaN;

  constructor(
    private readonly walls: Walls,
    tickPeriodMs: number,
  ) {
    this.tickS = tickPeriodMs / 1000;
    this.known = new KnownEntities(tickPeriodMs);
  }

  handleSection(tick: number, bytes: Uint8Array): void {
    this.known.take(tick, readEntries(bytes), (entry, old) => {
      const entity = entry && entityOf(entry, tick, old);
      if (!entity || !old || !Number.isFinite(this.drawnAt)) return entity;
      const [from, to] = [this.place(old, this.drawnAt).at, this.place(entity, this.drawnAt).at];
      const offset = { by: moved(from, to, -1), at: this.drawnAt };
      return distance(from, to) <= SNAP_M ? { ...entity, offset } : entity;
    });
  }

  /** Each figure as it is to be drawn. Corrections are blended in from where the last call had them. */
  figures(time: number): Figure[] {
    this.drawnAt = time;
    return Array.from(this.known.present, ([id, entity]) => {
      const { at, velocity } = this.place(entity, time);
      return { id, at, velocity, looks: entity.looks };
    });
  }

  /** The corners that a figure has yet to pass, as far as its contract tells. */
  route(id: number, time: number): readonly Point[] {
    const entity = this.known.present.get(id);
    if (entity?.motion.kind !== "walks") return [];
    const { corners, speedMps } = entity.motion;
    return corners.slice(
      walked(entity.from, corners, speedMps, (time - entity.start) * this.tickS).passed,
    );
  }

  private place(entity: Entity, time: number): { at: Point; velocity: Point } {
    const [exact, { offset }] = [this.exact(entity, time), entity];
    const sinceS = offset ? Math.max(time - offset.at, 0) * this.tickS : BLENDED_S;
    if (!offset || sinceS >= BLENDED_S) return exact;
    const drawn = moved(exact.at, offset.by, Math.exp(-sinceS / BLEND_S));
    return { at: this.walls.reach(exact.at, drawn), velocity: exact.velocity };
  }

  private exact({ from, motion, start }: Entity, time: number): { at: Point; velocity: Point } {
    const ageS = Math.max(time - start, 0) * this.tickS;
    if (motion.kind === "walks") return walked(from, motion.corners, motion.speedMps, ageS);
    if (motion.kind === "linear") {
      const lifeS = motion.reachM / Math.max(distance(motion.velocity, STILL), 1 / 32);
      const at = moved(from, motion.velocity, Math.min(ageS, lifeS));
      return { at, velocity: ageS < lifeS ? motion.velocity : STILL };
    }
    const leader = motion.kind === "follows" && this.known.present.get(motion.leader);
    if (!leader || leader.motion.kind === "follows") return { at: from, velocity: STILL };
    const { at, velocity } = this.place(leader, time);
    return { at: this.walls.reach(at, moved(at, motion.offset)), velocity };
  }
}

function entityOf({ age, looks, from, motion }: Entry, tick: number, old?: Entity): Entity | null {
  const start = tick - age;
  if (motion.kind !== "walks on") return { start, from, looks, motion };
  const corners = old?.motion.kind === "walks" ? old.motion.corners.slice(-motion.later - 1) : [];
  const [next] = corners;
  if (!next || corners.length <= motion.later) return null;
  const { speedMps, offset } = motion;
  return { start, from: moved(next, offset), looks, motion: { kind: "walks", speedMps, corners } };
}
