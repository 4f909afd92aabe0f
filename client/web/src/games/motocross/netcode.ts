// Measures the netcode at work, for showing.
import type { Seat } from "../../generated/protocol";
import { minus, plus } from "../../maths";
import { varint } from "../../netcode/bytes";
import type { Pose } from "../../netcode/extrapolation";
import type { Controls } from "../../netcode/input-codec";
import type { Own, PredictionClient, Truth } from "../../netcode/prediction-client";
import type { Scene } from "../../netcode/scene";
import type { Reckoning } from "./situation";
import { TICK_MS } from "./times";

const WINDOW_MS = 3000;
/** The reports that are kept of each bike: about two seconds. */
export const TRAIL = 64;
export const INKS = { truth: "#5ff5ff", reckoned: "#ff9a3d" };
/** Of an exact pose on the wire: the steps of its position, and the bytes of all the rest. */
const POSE = { stepsPerM: 512, restBytes: 17 };

/** An amount a second, over the last few. */
export class Rate {
  private readonly amounts: { atMs: number; amount: number }[] = [];
  private sinceMs: number | null = null;

  add(amount: number, nowMs: number): void {
    this.sinceMs ??= nowMs;
    this.amounts.push({ atMs: nowMs, amount });
    while ((this.amounts[0]?.atMs ?? nowMs) <= nowMs - WINDOW_MS) this.amounts.shift();
  }

  /** The first amount only starts the clock. */
  perSecond(nowMs: number): number {
    const fromMs = Math.max(this.sinceMs ?? nowMs, nowMs - WINDOW_MS);
    const total = this.amounts.reduce((sum, it) => sum + (it.atMs > fromMs ? it.amount : 0), 0);
    return nowMs > fromMs ? (total * 1000) / (nowMs - fromMs) : 0;
  }
}

export function errorM({ truth, reckoned }: Reckoning): number {
  return Math.hypot(...minus(truth.position, reckoned.position));
}

/** The truth is a trip old, so it is moved on by as much as the reckoning has since. */
export function trueNow({ truth, reckoned }: Reckoning, drawn: Pose): Pose {
  const since = (angle: "yaw" | "pitch" | "roll") => truth[angle] + drawn[angle] - reckoned[angle];
  const position = plus(truth.position, minus(drawn.position, reckoned.position));
  return { ...truth, position, yaw: since("yaw"), pitch: since("pitch"), roll: since("roll") };
}

/** The bytes of a frame that carry the true poses, which only this display asks for. */
export function truthBytes({ poses }: Truth): number {
  let bytes = 1;
  for (const [id, { position }] of poses) {
    const steps = position.map((axis) => Math.round(axis * POSE.stepsPerM));
    const numbers = [id, ...steps.map((step) => (step < 0 ? -2 * step - 1 : 2 * step))];
    bytes += numbers.flatMap((number) => varint(number)).length + POSE.restBytes;
  }
  return bytes;
}

/** The figures of one watch whose detail is `truth`. */
export class Netcode {
  /** Bytes a second: the race's own, those that this display adds, and the page's. */
  readonly down = new Rate();
  readonly extra = new Rate();
  readonly up = new Rate();
  /** New contracts a second. */
  readonly contracts = new Rate();
  readonly bikes = new Map<Seat, Reckoning[]>();
  private readonly starts = new Map<Seat, number>();
  private owns: Own[] = [];
  private truth: Truth | null = null;

  constructor(
    private readonly seat: Seat | null,
    private readonly predict: (from: Own, tick: number) => Pose,
  ) {}

  heard(client: PredictionClient<Scene, Controls>, bytes: number, nowMs: number): void {
    const { truth } = client;
    // A frame that came out of order has true poses too, and much the same number of bytes for them.
    const extra = truth ? Math.min(truthBytes(truth), bytes) : 0;
    this.down.add(bytes - extra, nowMs);
    this.extra.add(extra, nowMs);
    if (!truth || truth === this.truth) return;
    this.truth = truth;
    const reckoned = client.scene.reckoned(truth.tick);
    const predicted = this.predicted(client);
    if (predicted && this.seat !== null) reckoned.set(this.seat, predicted);
    let renewed = 0;
    for (const seat of this.bikes.keys()) if (!truth.poses.has(seat)) this.bikes.delete(seat);
    for (const [seat, pose] of reckoned) {
      const [exact, contract] = [truth.poses.get(seat), client.scene.contract(seat)];
      if (!exact) continue;
      const report = { kind: contract?.kind ?? null, truth: exact, reckoned: pose };
      this.bikes.set(seat, [...(this.bikes.get(seat) ?? []), report].slice(-TRAIL));
      if (!contract) continue;
      if (contract.start !== (this.starts.get(seat) ?? contract.start)) renewed++;
      this.starts.set(seat, contract.start);
    }
    this.contracts.add(renewed, nowMs);
  }

  /** The own bike at its newest report, as it was predicted one lead before that came. */
  private predicted({ own, stats }: PredictionClient<Scene, Controls>): Pose | undefined {
    if (!own) return undefined;
    const known = this.owns.findLast(({ tick }) => tick <= own.tick - stats.leadMs / TICK_MS);
    this.owns = [...this.owns, own].slice(-TRAIL);
    return known && this.predict(known, own.tick);
  }
}
