import { raceEvents } from "../../src/games/motocross/timing";
import type { Track } from "../../src/games/motocross/track";
import type { Event, Rider, View } from "../../src/generated/motocross";
import { Course } from "../../src/netcode/course";
import type { Pose } from "../../src/netcode/extrapolation";
import { Terrain } from "../../src/netcode/terrain";

const RADIUS_M = 60;
const MIDDLE_M = 100;

/** A level circle, ridden anticlockwise. */
export function ring(): Track {
  const terrain = new Terrain(101, 2, 0, 0.01, new Uint16Array(101 * 101));
  const path = Array.from({ length: 200 }, (_, index) => {
    const angle = (index / 200) * 2 * Math.PI;
    return [MIDDLE_M + RADIUS_M * Math.cos(angle), MIDDLE_M + RADIUS_M * Math.sin(angle)] as const;
  });
  const details: Track["details"] = {
    name: "ring",
    width_m: 10,
    checkpoints_m: [120, 250],
    gate: { along_m: -10, per_row: 8, row_gap_m: 4 },
    theme: "meadow",
    features: [],
  };
  return { course: new Course(terrain, path, details), details };
}

/** A bike that rides along the track, or against it if its speed is negative. */
export function riding({ course }: Track, alongM: number, speedMps = 15, leftM = 0): Pose {
  const [[x, y], [east, north]] = [course.place(alongM, leftM), course.direction(alongM)];
  return {
    position: [x, y, 0],
    velocity: [east * speedMps, north * speedMps, 0],
    yaw: Math.atan2(north, east),
    pitch: 0,
    roll: 0,
    looks: [40, 40, 0, 0, 0],
  };
}

/** A race of two laps whose gate dropped at tick 300. */
export function board(...riders: Partial<Rider>[]): View {
  const fresh = { ready: true, crashes: 0, race_ms: null, to_go_cm: null, retired: false };
  return {
    laps: 2,
    starts: 300,
    closes: 30_000,
    over: false,
    riders: riders.map((rider) => ({ ...fresh, laps_ms: [], splits_ms: [], ...rider })),
    order: [...riders.keys()],
  };
}

export function happened(...events: Event[]) {
  return raceEvents(events.map((event, index) => ({ seq: index + 1, body: { happened: event } })));
}
