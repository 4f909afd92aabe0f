import type { Course } from "./course";
import { type Forecast, forecast, type Pose } from "./forecast";
import { minus, type Placement, plus, wrap } from "./geometry";
import { surface } from "./ground";
import { ENTITIES, type Kind, readSection, TOO_LARGE } from "./section";

export type { Kind, Pose };

/** The time constant with which a correction is blended in. */
const BLEND_S = 0.08;
/** A longer correction is not blended. */
const SNAP_M = 8;
/** How long a removal is remembered, and so how late a section may come. */
const MEMORY_S = 30;

interface Entity {
  /** The tick of the latest section that told of it. */
  heard: number;
  start: number;
  kind: Kind;
  leap: boolean;
  forecast: Forecast;
  /** How far from its contract it was drawn at some time. */
  offset?: Placement & { at: number };
}

/**
 * The entities that a receiver knows of: contracts in, poses out. Times are in ticks. If the
 * sender's ticks start again from an earlier one, as after a restart, start a new scene.
 */
export class Scene {
  private readonly entities = new Map<number, Entity>();
  private readonly gone = new Map<number, number>();
  private readonly tickS: number;
  private newest = 0;
  private drawnAt = Number.NaN;

  constructor(
    private readonly course: Course | null,
    tickPeriodMs: number,
  ) {
    this.tickS = tickPeriodMs / 1000;
  }

  /**
   * Takes the section written at `tick`. Sections may be empty, and may come in any order and more
   * than once. If `bytes` are not a section it throws, and changes nothing.
   */
  handleSection(tick: number, bytes: Uint8Array): void {
    const records = readSection(bytes).map(([id, contract]): [number, Entity | null] => {
      if (!contract) return [id, null];
      const { kind, leap, age } = contract;
      const start = tick - age;
      return [id, { heard: tick, start, kind, leap, forecast: forecast(contract, this.course) }];
    });
    const newest = Math.max(this.newest, tick);
    const isRecent = (tick: number) => (newest - tick) * this.tickS < MEMORY_S;
    const strangers = records.filter(([id]) => this.heard(id) < 0).length;
    const remembered = [...this.gone.values()].filter(isRecent).length;
    if (this.entities.size + remembered + strangers > ENTITIES) throw new Error(TOO_LARGE);
    this.newest = newest;
    for (const [id, left] of this.gone) {
      if (!isRecent(left)) this.gone.delete(id);
    }
    for (const [id, entity] of records) {
      if (isRecent(tick) && this.heard(id) < tick) this.replace(id, entity, tick);
    }
  }

  /** Each entity as it is to be drawn. Corrections are blended in from where the last call had them. */
  poses(time: number): Map<number, Pose> {
    this.drawnAt = time;
    return new Map([...this.entities].map(([id, entity]) => [id, this.drawn(entity, time)]));
  }

  /** Each entity exactly where its contract has it, with no blending. */
  reckoned(time: number): Map<number, Pose> {
    return new Map([...this.entities].map(([id, entity]) => [id, this.exact(entity, time)]));
  }

  /** The kind of an entity's contract and the tick at which it began, to show reckoning at work. */
  contract(id: number): { kind: Kind; start: number } | undefined {
    const entity = this.entities.get(id);
    return entity && { kind: entity.kind, start: entity.start };
  }

  private heard(id: number): number {
    return this.entities.get(id)?.heard ?? this.gone.get(id) ?? -1;
  }

  private replace(id: number, entity: Entity | null, tick: number): void {
    if (!entity) {
      this.entities.delete(id);
      this.gone.set(id, tick);
      return;
    }
    const [old, at] = [this.entities.get(id), this.drawnAt];
    if (old?.leap === entity.leap && Number.isFinite(at)) {
      const [from, to] = [this.drawn(old, at), this.exact(entity, at)];
      const position = minus(from.position, to.position);
      const turn = (angle: "yaw" | "pitch" | "roll") => wrap(from[angle] - to[angle]);
      if (Math.hypot(...position) <= SNAP_M) {
        entity.offset = { position, angles: [turn("yaw"), turn("pitch"), turn("roll")], at };
      }
    }
    this.gone.delete(id);
    this.entities.set(id, entity);
  }

  private exact(entity: Entity, time: number): Pose {
    return entity.forecast((time - entity.start) * this.tickS);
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
