// The shape by which each part is told apart, whatever its colour.
import type { Part } from "../../generated/urban";
import { type Point, TAU } from "../../maths";

const CORNERS = { traveller: 0, wanderer: 0, interceptor: 4, guard: 6, leader: 0, steward: 6 };

/** Its corners round the origin, or none for a circle. */
export function cornersOf(part: Part, radius: number): Point[] {
  const [length, reach] = [CORNERS[part], radius * (1 + 1 / CORNERS[part])];
  return Array.from({ length }, (_, corner) => {
    const angle = (corner / length) * TAU;
    return [reach * Math.cos(angle), reach * Math.sin(angle)];
  });
}
