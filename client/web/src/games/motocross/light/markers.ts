// What marks the way: tape, bales round the turns, warnings of jumps, flags and the finish.
import type { Feature } from "../../../generated/motocross";
import { plus, type Triple, wrap } from "../../../maths";
import { onGround, type Track } from "../track";
import { Tint } from "./colour";
import { patch } from "./dirt";
import type { Face, Shape } from "./painter";

const STAKES_APART_M = 5;
const TAPE_SIGHT_M = 85;
/** A turn that is tighter than this has bales round its outside. */
const BALED_RADIUS_M = 32;
const WARNING_M = 8;
const ARCH_M = 6.5;

const [WHITE, BLACK] = [new Tint("#f1f0ea"), new Tint("#23211f")];
const [BLUE, YELLOW] = [new Tint("#2f8fe0"), new Tint("#ffd21f")];
const [RED, ORANGE] = [new Tint("#d23b26"), new Tint("#e8641f")];

const POLE = [-0.05, 0, 0.05, 0, 0.05, 2, -0.05, 2];
const FLAG = [0, 1.2, 0.7, 1.5, 0.85, 3.5, 0.55, 4.15, 0, 4.35];
const SIGN = [0, 1.3, 0.95, 2.25, 0, 3.2, -0.95, 2.25];
const RAMP = [-0.5, 2, 0.45, 2, 0.45, 2.6];
const BUMPS = [-0.6, 2.05, 0.6, 2.05, 0.4, 2.5, 0.2, 2.2, 0, 2.5, -0.2, 2.2, -0.4, 2.5];

const above = (point: Triple, heightM: number) => plus(point, [0, 0, heightM]);

export function markers(track: Track): Shape[] {
  const { checkpoints_m, features } = track.details;
  const flag: [Tint, number[]][] = [
    [WHITE, POLE],
    [ORANGE, FLAG],
  ];
  return [
    ...edge(track, 1),
    ...edge(track, -1),
    ...checkpoints_m.flatMap((alongM) => posts(track, alongM, flag)),
    ...features.flatMap((feature) => warning(track, feature)),
    ...finish(track),
  ];
}

/** Tape, blue on the left and yellow on the right, or bales on the outside of a turn. */
function edge(track: Track, side: number): Shape[] {
  const { course, details } = track;
  const stakes = Math.round(course.lengthM / STAKES_APART_M);
  const stepM = course.lengthM / stakes;
  const heading = (alongM: number) => Math.atan2(...course.direction(alongM));
  return Array.from({ length: stakes }, (_, stake): Shape => {
    const foot = (share: number) =>
      onGround(track, (stake + share) * stepM, side * (details.width_m / 2 + 0.9));
    const rightwards = wrap(heading((stake + 1) * stepM) - heading(stake * stepM)) / stepM;
    if (rightwards * side > 1 / BALED_RADIUS_M) {
      const bale = (from: Triple, to: Triple, tint: Tint) => ({
        corners: [from, to, above(to, 0.8), above(from, 0.8)],
        tint,
      });
      return faces(foot(0.5), 0, [bale(foot(0), foot(0.5), RED), bale(foot(0.5), foot(1), WHITE)]);
    }
    const [post, tape] = [
      [foot(0), above(foot(0), 0.95)],
      [above(foot(0), 0.75), above(foot(1), 0.75)],
    ];
    return {
      centre: foot(0.5),
      radiusM: STAKES_APART_M,
      behindM: 0,
      draw(painter, distanceM) {
        if (distanceM > TAPE_SIGHT_M) return;
        painter.line(post, 0.09, WHITE.at(distanceM));
        painter.line(tape, 0.07, (side > 0 ? BLUE : YELLOW).at(distanceM));
      },
    };
  });
}

/** Signs before a jump or bumps, and arrows up a jump's face. */
function warning(track: Track, { kind, from_m }: Feature): Shape[] {
  if (kind === "berm") return [];
  const bumpy = kind === "rollers" || kind === "whoops";
  const signs = posts(track, from_m - WARNING_M, [
    [WHITE, POLE],
    [YELLOW, SIGN],
    [BLACK, bumpy ? BUMPS : RAMP],
  ]);
  const arrows = (bumpy ? [] : [0, 2]).map((pastM) => {
    const at = (aheadM: number, leftM: number) => onGround(track, from_m + pastM + aheadM, leftM);
    const corners = [at(0, -2), at(0.6, -2), at(1.8, 0), at(0.6, 2), at(0, 2), at(1.2, 0)];
    return faces(at(1, 0), 2, [{ corners, tint: YELLOW }]);
  });
  return [...signs, ...arrows];
}

/** A chequered line, and a chequered banner over it. */
function finish(track: Track): Shape[] {
  const widthM = track.details.width_m;
  const squares = Math.round(widthM);
  const centre = onGround(track, 0, 0);
  const edgeM = (column: number) => (column / squares - 0.5) * widthM;
  const aloft = (leftM: number, dropM: number): Triple => [
    ...track.course.place(0, leftM),
    centre[2] + ARCH_M - dropM,
  ];
  const [line, banner]: [Face[], Face[]] = [[], []];
  for (let column = 0; column < squares; column++) {
    const [rightM, leftM] = [edgeM(column), edgeM(column + 1)];
    for (const row of [0, 1]) {
      const tint = (row + column) % 2 ? WHITE : BLACK;
      const [topM, footM] = [row * 0.6, (row + 1) * 0.6];
      line.push({ corners: patch(track, row - 1, row, rightM, leftM), tint });
      banner.push({
        corners: [
          aloft(rightM, topM),
          aloft(leftM, topM),
          aloft(leftM, footM),
          aloft(rightM, footM),
        ],
        tint,
      });
    }
  }
  for (const side of [1, -1]) {
    const [innerM, outerM] = [(side * widthM) / 2, side * (widthM / 2 + 0.5)];
    const feet = [onGround(track, 0, innerM), onGround(track, 0, outerM)];
    banner.push({ corners: [...feet, aloft(outerM, 0), aloft(innerM, 0)], tint: RED });
  }
  return [faces(centre, 2, line), faces(centre, 0, banner)];
}

/** The same picture on both sides of the track. */
function posts(track: Track, alongM: number, picture: [Tint, number[]][]): Shape[] {
  return [1, -1].map((side) => {
    const foot = onGround(track, alongM, side * (track.details.width_m / 2 + 1.7));
    return {
      centre: foot,
      radiusM: 2,
      behindM: 0,
      draw(painter, distanceM) {
        for (const [tint, pairs] of picture) painter.cutout(foot, pairs, tint.at(distanceM));
      },
    };
  });
}

function faces(centre: Triple, behindM: number, all: Face[]): Shape {
  return {
    centre,
    radiusM: 9,
    behindM,
    draw(painter, distanceM) {
      for (const { corners, tint } of all) painter.polygon(corners, tint.at(distanceM));
    },
  };
}
