// Extrapolates the contracts hold, linear, curved and flies.
import { type Motion, mix, type Placement, plus, type Triple } from "../maths";
import { type Contract, values } from "./section";
import { slope, type Terrain } from "./terrain";

export const GRAVITY_MPS2 = 9.81;
/** Turning and acceleration last this long. Then the entity goes straight on. */
const BEND_S = 1.5;
/** The time constant with which pitching and rolling die away, on the ground and in the air. */
const TILT_FADE_S = 0.25;
const AIR_TILT_FADE_S = 0.6;
/** The time constant with which pitch takes on the slope after a landing. */
const SETTLE_S = 0.08;
const LANDING_STEP_S = 0.05;

/** What the contracts hold, linear, curved and flies say: a pose and how it changes. */
interface Kinematics extends Placement {
  velocity: Triple;
  /** The rates of the angles. */
  spin: Triple;
  /** How fast the velocity turns left, then the acceleration forwards and upwards. */
  bend: Triple;
}

export function readKinematics({ kind, rows }: Contract, terrain: Terrain | undefined): Kinematics {
  const row = (index: number) => values(kind, index, rows[index]);
  const [[x, y, yaw], [lift, pitch, roll]] = [row(0), row(1)];
  const [[vx, vy, yawing], [vz, pitching, rolling]] = [row(2), row(3)];
  return {
    position: [x, y, lift + (terrain?.height(x, y) ?? 0)],
    angles: [yaw, pitch, roll],
    velocity: [vx, vy, vz],
    spin: [yawing, pitching, rolling],
    bend: row(4),
  };
}

function faded(timeS: number, fadeS: number): number {
  return fadeS * (1 - Math.exp(-timeS / fadeS));
}

function spun({ angles, spin }: Kinematics, turnedS: number, tiltedS: number): Triple {
  return plus(angles, [spin[0] * turnedS, spin[1] * tiltedS, spin[2] * tiltedS]);
}

function velocityAt({ velocity: [vx, vy, vz], bend }: Kinematics, ageS: number): Triple {
  const [turn, forwards, upwards] = bend;
  const gain = Math.max(1 + (forwards * ageS) / Math.max(Math.hypot(vx, vy), 0.1), 0);
  const [sin, cos] = [Math.sin(turn * ageS), Math.cos(turn * ageS)];
  return [(vx * cos - vy * sin) * gain, (vx * sin + vy * cos) * gain, vz + upwards * ageS];
}

export function coasting(kinematics: Kinematics): Motion {
  return (ageS) => {
    const bentS = Math.min(ageS, BEND_S);
    // Simpson's rule over the bend, and straight on from its end.
    const position = [1, 4, 2, 4, 1].reduce(
      (sum, weight, index) =>
        plus(sum, velocityAt(kinematics, (bentS * index) / 4), (bentS * weight) / 12),
      plus(kinematics.position, velocityAt(kinematics, bentS), ageS - bentS),
    );
    return { position, angles: spun(kinematics, bentS, faded(ageS, TILT_FADE_S)) };
  };
}

function thrown({ position, velocity }: Kinematics, ageS: number): Triple {
  const [x, y, z] = plus(position, velocity, ageS);
  return [x, y, z - (GRAVITY_MPS2 * ageS * ageS) / 2];
}

function landing(kinematics: Kinematics, terrain: Terrain, withinS: number): number {
  const clearance = (ageS: number) => {
    const [x, y, z] = thrown(kinematics, ageS);
    return z - terrain.height(x, y);
  };
  let before = Math.max(clearance(LANDING_STEP_S), 0);
  for (let step = 2; step <= Math.round(withinS / LANDING_STEP_S); step++) {
    const after = clearance(step * LANDING_STEP_S);
    if (after < 0) return (step - after / (after - before)) * LANDING_STEP_S;
    before = after;
  }
  return withinS;
}

/** Flies until it meets the ground, and then rolls on. */
export function flying(
  kinematics: Kinematics,
  terrain: Terrain | undefined,
  lifeS: number,
): Motion {
  const landingS = terrain ? landing(kinematics, terrain, lifeS) : lifeS;
  return (ageS) => {
    const spunS = faded(Math.min(ageS, landingS), AIR_TILT_FADE_S);
    const [position, angles] = [thrown(kinematics, ageS), spun(kinematics, spunS, spunS)];
    if (!terrain || ageS <= landingS) return { position, angles };
    const [[x, y], [yaw, pitch, roll]] = [position, angles];
    const settled = 1 - Math.exp((landingS - ageS) / SETTLE_S);
    return {
      position: [x, y, terrain.height(x, y)],
      angles: [yaw, mix(pitch, slope(terrain, x, y, yaw), settled), roll],
    };
  };
}
