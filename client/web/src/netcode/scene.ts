// Turns the contracts of vehicles into poses, and blends corrections in.

import { type Placement, plus, wrap } from "../maths";
import type { Course } from "./course";
import { type Extrapolation, extrapolate, offsetBetween, type Pose } from "./extrapolation";
import { KnownEntities, type ReplicationReceiver } from "./known-entities";
import { type Kind, readSection } from "./section";
import { surface } from "./terrain";

/** The time constant with which a correction is blended in. */
const BLEND_S = 0.08;
/** A longer correction is not blended. */
const SNAP_M = 8;

interface Entity {
  start: number;
  kind: Kind;
  leap: boolean;
  poseAt: Extrapolation;
  /** How far from its contract it was drawn at some time. */
  offset?: Placement & { at: number };
}

export class Scene implements ReplicationReceiver {
  private readonly known: KnownEntities<Entity>;

  private readonly tickS: number;
  private drawnAt = Number.NaN;

  constructor(
    private readonly course: Course | null,
    tickPeriodMs: number,
  ) {
    this.tickS = tickPeriodMs / 1000;
    this.known = new KnownEntities(tickPeriodMs);
  }

  handleSection(tick: number, bytes: Uint8Array): void {
    const records = readSection(bytes).map(([id, contract]): [number, Entity | null] => {
      if (!contract) return [id, null];
      const { kind, leap, age } = contract;
      const start = tick - age;
      return [id, { start, kind, leap, poseAt: extrapolate(contract, this.course) }];
    });
    this.known.take(tick, records, (entity, old) => entity && this.blended(entity, old));
  }

  /** Each entity as it is to be drawn. Corrections are blended in from where the last call had them. */
  poses(time: number): Map<number, Pose> {
    this.drawnAt = time;
    return new Map([...this.known.present].map(([id, entity]) => [id, this.drawn(entity, time)]));
  }

  /** Each entity exactly where its contract has it, with no blending. */
  reckoned(time: number): Map<number, Pose> {
    return new Map([...this.known.present].map(([id, entity]) => [id, this.exact(entity, time)]));
  }

  /** The kind of an entity's contract and the tick at which it began, to show reckoning at work. */
  contract(id: number): { kind: Kind; start: number } | undefined {
    const entity = this.known.present.get(id);
    return entity && { kind: entity.kind, start: entity.start };
  }

  /** `entity` in place of `old`, starting from where that was drawn. */
  private blended(entity: Entity, old?: Entity): Entity {
    const at = this.drawnAt;
    if (old?.leap === entity.leap && Number.isFinite(at)) {
      const offset = offsetBetween(this.drawn(old, at), this.exact(entity, at));
      if (Math.hypot(...offset.position) <= SNAP_M) entity.offset = { ...offset, at };
    }
    return entity;
  }

  private exact(entity: Entity, time: number): Pose {
    return entity.poseAt((time - entity.start) * this.tickS);
  }

  private drawn(entity: Entity, time: number): Pose {
    const [pose, { offset }] = [this.exact(entity, time), entity];
    if (!offset) return pose;
    const left = time > offset.at ? Math.exp(((offset.at - time) * this.tickS) / BLEND_S) : 1;
    const [yaw, pitch, roll] = plus([pose.yaw, pose.pitch, pose.roll], offset.angles, left);
    const position = surface(plus(pose.position, offset.position, left), this.course?.terrain);
    return { ...pose, position, yaw: wrap(yaw), pitch: wrap(pitch), roll: wrap(roll) };
  }
}
