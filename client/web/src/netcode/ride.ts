// Extrapolates the contract `rides`: a spline through knots along the track.
import { clamp, type Motion, mix, type Placement, type Triple, triple, wrap, ZERO } from "../maths";
import type { Course } from "./course";
import { values } from "./section";
import { slope } from "./terrain";

/** The time from one knot to the next. */
const KNOT_S = 0.2;
/** With this much air under it, an entity takes nothing from the shape of the ground. */
const CLEAR_M = 0.25;

/** A knot, placed in the world. */
interface Waypoint extends Placement {
  /** Height above the ground. */
  liftM: number;
  /** Pitch from the slope. */
  tilt: number;
}

/** What the two knots before it suggest for the next row: along and left go on, the rest stay. */
function expected(known: Triple[]): Triple {
  const last = known.at(-2) ?? ZERO;
  if (known.length % 2 === 1) return last;
  const before = known.at(-4) ?? last;
  return [2 * last[0] - before[0], 2 * last[1] - before[1], last[2]];
}

/** After its last knot a ride keeps its lane, its speed and its lean. */
function waypoints(rows: Triple[], course: Course, count: number): Waypoint[] {
  const whole: Triple[] = [];
  for (let index = 0; index < 2 * count; index++) {
    const [guess, row] = [expected(whole), rows[index]];
    if (row) whole.push(triple((at) => guess[at] + row[at]));
    else whole.push(index % 2 === 0 ? [guess[0], whole.at(-2)?.[1] ?? 0, 0] : [0, 0, guess[2]]);
  }
  let yaw = 0;
  return Array.from({ length: count }, (_, knot) => {
    const [alongM, leftM, liftM] = values("rides", 0, whole[2 * knot]);
    const [veer, tilt, roll] = values("rides", 1, whole[2 * knot + 1]);
    const [[x, y], [east, north]] = [course.place(alongM, leftM), course.direction(alongM)];
    yaw += wrap(Math.atan2(north, east) + veer - yaw);
    return {
      position: [x, y, course.terrain.height(x, y) + liftM],
      angles: [yaw, slope(course.terrain, x, y, yaw) + tilt, roll],
      liftM,
      tilt,
    };
  });
}

/** A Catmull-Rom spline through `points`, `share` of the way from the one at `index` to the next. */
function spline(points: Triple[], index: number, share: number): Triple {
  return triple((axis) => {
    const at = (index: number) => points[index]?.[axis] ?? 0;
    const bulge = (index: number) => {
      const middle = clamp(index, 1, points.length - 2);
      return at(middle - 1) - 2 * at(middle) + at(middle + 1);
    };
    const chord = mix(at(index), at(index + 1), share);
    return chord + (mix(bulge(index), bulge(index + 1), share) * share * (share - 1)) / 2;
  });
}

/** Rides the track. Near the ground, height and pitch follow the terrain between the knots. */
export function riding(rows: Triple[], course: Course, lifeS: number): Motion {
  const { terrain } = course;
  const knots = waypoints(rows, course, Math.round(lifeS / KNOT_S) + 1);
  const [positions, angles] = [knots.map((it) => it.position), knots.map((it) => it.angles)];
  return (ageS) => {
    const index = Math.min(Math.floor(ageS / KNOT_S), knots.length - 2);
    const share = ageS / KNOT_S - index;
    const [from, to] = knots.slice(index, index + 2) as [Waypoint, Waypoint];
    const [x, y, z] = spline(positions, index, share);
    const [yaw, pitch, roll] = spline(angles, index, share);
    const clear = clamp(Math.max(from.liftM, to.liftM) / CLEAR_M, 0, 1);
    const groundedZ = terrain.height(x, y) + mix(from.liftM, to.liftM, share);
    const groundedPitch = slope(terrain, x, y, yaw) + mix(from.tilt, to.tilt, share);
    return {
      position: [x, y, mix(groundedZ, z, clear)],
      angles: [yaw, mix(groundedPitch, pitch, clear), roll],
    };
  };
}
