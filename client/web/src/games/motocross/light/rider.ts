// A bike and its rider, as thick strokes with the seat's number on them.
import type { Seat } from "../../../generated/protocol";
import { clamp, TAU, type Triple } from "../../../maths";
import type { Pose } from "../../../netcode/extrapolation";
import type { Terrain } from "../../../netcode/terrain";
import { seatColours } from "../../../widgets/seat";
import { readLooks } from "../looks";
import { paintNumber } from "./number";
import type { Painter, Shape } from "./painter";

/** Beyond this a bike is a few strokes. */
const DETAIL_M = 22;
/** Another rider this near the camera would hide the track. */
const IN_THE_WAY_M = 4;
const WHEEL = { radiusM: 0.3, aheadM: 0.74 };
const [TYRE, METAL, TROUSERS, WHITE] = ["#1b1a19", "#aeb3b9", "#2b2f38", "#f1f0ea"];

const ring = (points: number) =>
  Array.from({ length: points + 1 }, (_, at) => {
    const angle = (at / points) * TAU;
    return [Math.cos(angle), Math.sin(angle)] as const;
  });
const [RIM, SHADOW] = [ring(10), ring(8)];

/** From metres ahead of a bike, to its left and above its tyres, to the world. */
export type BikeFrame = (aheadM: number, leftM: number, upM: number) => Triple;

export function bikeFrame({ position, yaw, pitch, roll }: Pose): BikeFrame {
  const [cosYaw, sinYaw] = [Math.cos(yaw), Math.sin(yaw)];
  const [cosPitch, sinPitch] = [Math.cos(pitch), Math.sin(pitch)];
  const [cosRoll, sinRoll] = [Math.cos(roll), Math.sin(roll)];
  return (aheadM, leftM, upM) => {
    const left = leftM * cosRoll - upM * sinRoll;
    const up = leftM * sinRoll + upM * cosRoll;
    const ahead = aheadM * cosPitch - up * sinPitch;
    return [
      position[0] + ahead * cosYaw - left * sinYaw,
      position[1] + ahead * sinYaw + left * cosYaw,
      position[2] + aheadM * sinPitch + up * cosPitch,
    ];
  };
}

export function rider(seat: Seat, pose: Pose, terrain: Terrain, followed: boolean): Shape {
  return {
    centre: pose.position,
    radiusM: 2.5,
    behindM: -1,
    draw(painter, distanceM) {
      const { state, lean } = readLooks(pose);
      const at = bikeFrame(pose);
      const faint = state === "ghost" || (!followed && distanceM < IN_THE_WAY_M);
      painter.pen.globalAlpha = faint ? 0.45 : 1;
      shadow(painter, pose, terrain);
      const { fill } = seatColours(seat);
      const strokes = distanceM < DETAIL_M ? figure(pose, at, fill) : sketch(at, fill);
      const depth = ([points]: Stroke) => painter.projection.aheadM(points[0] ?? pose.position);
      for (const [points, widthM, colour] of strokes.sort((a, b) => depth(b) - depth(a))) {
        if (points.length === 1 && points[0]) painter.ball(points[0], widthM / 2, colour);
        else painter.line(points, widthM, colour, "round");
      }
      paintNumber(painter, seat, at(-0.2 + lean * 0.25, 0, 1.3));
      painter.pen.globalAlpha = 1;
    },
  };
}

/** Points, a width and a colour. It is painted at the depth of its first point. */
type Stroke = [Triple[], number, string];

function sketch(at: BikeFrame, colour: string): Stroke[] {
  return [
    [[at(-0.9, 0, 0.15), at(-0.4, 0, 0.7), at(0.5, 0, 0.7), at(0.9, 0, 0.15)], 0.24, TYRE],
    [[at(-0.4, 0, 1.05), at(0, 0, 1.4)], 0.5, colour],
    [[at(0.05, 0, 1.72)], 0.32, WHITE],
  ];
}

function figure(pose: Pose, at: BikeFrame, colour: string): Stroke[] {
  const { lean, bar, front, rear } = readLooks(pose);
  const [shiftM, sagM] = [lean * 0.25, (front + rear) * 0.1];
  const wheel = (aheadM: number, turn: number): Stroke => {
    const { radiusM } = WHEEL;
    const rim = RIM.map(([on, up]) =>
      at(aheadM + on * radiusM, -on * radiusM * turn, 0.36 + up * radiusM),
    );
    return [rim, 0.15, TYRE];
  };
  const body = (aheadM: number, leftM: number, upM: number) =>
    at(aheadM + shiftM, leftM, upM - sagM);
  const limbs = [1, -1].flatMap((side): Stroke[] => {
    const grip = at(0.45 + side * bar * 0.4, side * 0.4, 1.17 - sagM);
    return [
      [[at(0.08, side * 0.27, 0.82), at(-0.1, side * 0.25, 0.42)], 0.15, WHITE],
      [[body(-0.3, side * 0.13, 1.05), at(0.08, side * 0.27, 0.82)], 0.2, TROUSERS],
      [[body(0.12, side * 0.44, 1.38), body(0, side * 0.18, 1.5)], 0.13, colour],
      [[grip, body(0.12, side * 0.44, 1.38)], 0.11, WHITE],
    ];
  });
  return [
    wheel(WHEEL.aheadM, bar),
    wheel(-WHEEL.aheadM, 0),
    [[at(0.6, 0, 0.8), at(0.45, 0, 1.1), at(WHEEL.aheadM, 0, 0.36)], 0.1, METAL],
    [[at(0.2, 0, 0.55), at(-0.3, 0, 0.55)], 0.34, "#55595f"],
    [[at(0.5, 0, 0.86 - sagM), at(0.95, 0, 0.86 - sagM)], 0.14, colour],
    [[at(-0.6, 0, 0.9 - sagM), at(-1, 0, 0.98 - sagM)], 0.19, colour],
    ...limbs,
    [[body(-0.31, 0, 1.17), body(-0.02, 0, 1.42)], 0.42, colour],
    [[body(0.07, 0, 1.73)], 0.35, TROUSERS],
    [[body(0.05, 0, 1.75)], 0.3, WHITE],
  ];
}

/** It stays on the ground, and so shows how high a jump is and where it will end. */
function shadow(painter: Painter, { position: [x, y, z], yaw }: Pose, terrain: Terrain): void {
  const size = clamp(1 - (z - terrain.height(x, y)) / 12, 0.5, 1);
  const [east, north] = [Math.cos(yaw) * size, Math.sin(yaw) * size];
  const corners = SHADOW.map(([on, left]): Triple => {
    const edgeX = x + 1.2 * on * east - 0.45 * left * north;
    const edgeY = y + 1.2 * on * north + 0.45 * left * east;
    return [edgeX, edgeY, terrain.height(edgeX, edgeY)];
  });
  painter.polygon(corners, "#1c120855");
}
