import type { Triple } from "./geometry";
import type { Terrain } from "./terrain";

/** Slope is measured from this far behind to this far ahead, as a vehicle's wheels would. */
const SLOPE_REACH_M = 1;

/** The pitch of something that stands on the ground, heading `yaw`. */
export function slope(terrain: Terrain, x: number, y: number, yaw: number): number {
  const [east, north] = [Math.cos(yaw) * SLOPE_REACH_M, Math.sin(yaw) * SLOPE_REACH_M];
  const rise = terrain.height(x + east, y + north) - terrain.height(x - east, y - north);
  return Math.atan(rise / (2 * SLOPE_REACH_M));
}

/** Lifts a position that is under the ground on to it. */
export function surface([x, y, z]: Triple, terrain: Terrain | undefined): Triple {
  return [x, y, terrain ? Math.max(z, terrain.height(x, y)) : z];
}
