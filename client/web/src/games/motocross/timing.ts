// The timing board, and what can be read from it.
import type { Event, Rider, View } from "../../generated/motocross";
import type { Entry, Seat } from "../../generated/protocol";
import type { Pose } from "../../netcode/extrapolation";
import { TICK_MS } from "./times";
import type { Track } from "./track";

/** Events wait for the store, so a rider may be this far outside the sector that the board says. */
const SLACK_M = 60;

type Tagged<Union> = Union extends object
  ? { [Kind in keyof Union]: Union[Kind] & { kind: Kind } }[keyof Union]
  : never;

/** An event with its fields laid open. */
export type RaceEvent = Tagged<Event>;

export function raceEvents(entries: Entry<unknown>[]): RaceEvent[] {
  return (entries as Entry<Event>[]).flatMap(({ body }) => {
    const event = "happened" in body ? body.happened : "moved" in body ? body.moved.event : {};
    return Object.entries(event).map(
      ([kind, fields]) => ({ ...(fields as object), kind }) as RaceEvent,
    );
  });
}

/** The board of a race that ended as `last`, when only `past` had happened. */
export function boardAfter(last: View, past: RaceEvent[]): View {
  if (past.some(({ kind }) => kind === "closed")) return last;
  const riders = last.riders.map(
    (): Rider => ({
      ready: true,
      laps_ms: [],
      splits_ms: [],
      crashes: 0,
      race_ms: null,
      to_go_cm: null,
      retired: false,
    }),
  );
  const board: View = {
    ...last,
    starts: null,
    closes: null,
    over: false,
    riders,
    order: [...riders.keys()],
  };
  for (const event of past) {
    if ("starts" in event) board.starts = event.starts;
    if ("closes" in event) board.closes = event.closes;
    if ("position" in event) {
      const others = board.order.filter((seat) => seat !== event.seat);
      board.order = others.toSpliced(event.position - 1, 0, event.seat);
    }
    const rider = "seat" in event ? riders[event.seat] : undefined;
    if (rider) note(rider, event);
  }
  return board;
}

function note(rider: Rider, event: RaceEvent): void {
  if (event.kind === "split") rider.splits_ms.push(event.split_ms);
  if (event.kind === "finished") rider.race_ms = event.race_ms;
  if (event.kind === "crashed") rider.crashes = event.crashes;
  if (event.kind === "withdrew") rider.retired = true;
  if (event.kind === "lap") {
    rider.laps_ms.push(event.lap_ms);
    rider.splits_ms = [];
  }
}

export function isRacing({ race_ms, retired }: Rider): boolean {
  return race_ms === null && !retired;
}

export function bestLap({ laps_ms }: Rider): number | null {
  return laps_ms.length > 0 ? Math.min(...laps_ms) : null;
}

/** The time since the gate dropped: negative in the countdown, and `null` before it. */
export function raceMs({ starts }: View, tick: number): number | null {
  return starts === null ? null : (tick - starts) * TICK_MS;
}

/** Where on its lap a bike is. It is negative at the gate, and may run past the lap's end. */
export function alongM(
  { course, details }: Track,
  rider: Rider,
  { position: [x, y] }: Pose,
): number {
  const passed = rider.splits_ms.length;
  const fromM = (details.checkpoints_m[passed - 1] ?? 0) - SLACK_M;
  const toM = (details.checkpoints_m[passed] ?? course.lengthM) + SLACK_M;
  const { path } = course;
  const stepM = course.lengthM / path.length;
  let [atM, least] = [fromM, Infinity];
  for (let step = Math.ceil(fromM / stepM); step * stepM < toM; step++) {
    const point = path[(step + path.length) % path.length];
    const squared = point ? (x - point[0]) ** 2 + (y - point[1]) ** 2 : Infinity;
    if (squared < least) [atM, least] = [step * stepM, squared];
  }
  const [[pathX, pathY], [east, north]] = [course.place(atM), course.direction(atM)];
  return atM + (x - pathX) * east + (y - pathY) * north;
}

/** How far into the race each rider is who is still racing, in the board's order. */
export function distancesM(track: Track, board: View, poses: ReadonlyMap<Seat, Pose>) {
  const doneM = new Map<Seat, number>();
  for (const seat of board.over ? [] : board.order) {
    const [rider, pose] = [board.riders[seat], poses.get(seat)];
    if (!rider || !pose || !isRacing(rider)) continue;
    doneM.set(seat, rider.laps_ms.length * track.course.lengthM + alongM(track, rider, pose));
  }
  return doneM;
}

/** The board's order, with those still racing sorted by where they are now. */
export function runningOrder(board: View, doneM: ReadonlyMap<Seat, number>): Seat[] {
  // Whole half metres keep riders who are abreast, as at the gate, from swapping to and fro.
  const racing = [...doneM].sort(([, a], [, b]) => Math.round(b * 2) - Math.round(a * 2));
  return board.order.map((seat) => (doneM.has(seat) ? (racing.shift()?.[0] ?? seat) : seat));
}

/** The lap that a rider is on, or was last on. */
export function lapOf({ laps }: View, rider: Rider): number {
  return Math.min(rider.laps_ms.length + 1, laps);
}

/** How long after the first rider `seat` came to the last line that it crossed. */
export function gapMs(past: RaceEvent[], seat: Seat): number | null {
  const lines = past.filter((it) => it.kind === "split" || it.kind === "lap");
  const place = (line: (typeof lines)[number]) =>
    `${line.lap} ${line.kind === "split" && line.checkpoint}`;
  const own = lines.findLast((line) => line.seat === seat);
  const first = own && lines.find((line) => place(line) === place(own));
  return own && first ? (own.tick - first.tick) * TICK_MS : null;
}
