// The track's surface: light where it rises and dark where it falls, so that jumps stand out.
import { clamp, mix, type Triple } from "../../../maths";
import { hash } from "../noise";
import type { Palette } from "../palette";
import { onGround, type Track } from "../track";
import { blend, rgb, Tint } from "./colour";
import type { Face, Shape } from "./painter";

const SECTION_M = 4;
/** A section is cut into so many rows along and lanes across, up to each distance. */
const DETAIL = [
  { withinM: 32, rows: 4, lanes: 3 },
  { withinM: 70, rows: 2, lanes: 2 },
  { withinM: Infinity, rows: 1, lanes: 1 },
];
/** Half of the least ground between two stretches of a track. */
const VERGE_M = 2;
/** What stands on a section is painted after it. */
const BEHIND_M = SECTION_M + 1;

export function dirt(track: Track, palette: Palette): Shape[] {
  const sections = Math.round(track.course.lengthM / SECTION_M);
  const lengthM = track.course.lengthM / sections;
  return Array.from({ length: sections }, (_, index) => {
    const levels: Face[][] = [];
    return {
      centre: onGround(track, (index + 0.5) * lengthM, 0),
      radiusM: track.details.width_m / 2 + VERGE_M + SECTION_M,
      behindM: BEHIND_M,
      draw(painter, distanceM) {
        const level = DETAIL.findIndex(({ withinM }) => distanceM < withinM);
        levels[level] ??= section(track, palette, index * lengthM, lengthM, DETAIL[level]);
        for (const { corners, tint } of levels[level]) {
          painter.polygon(corners, tint.at(distanceM), true);
        }
      },
    };
  });
}

function section(
  track: Track,
  palette: Palette,
  startM: number,
  lengthM: number,
  { rows, lanes } = { rows: 1, lanes: 1 },
): Face[] {
  const halfM = track.details.width_m / 2;
  const faces: Face[] = [];
  const strip = (rightM: number, leftM: number, cuts: number, colours: string[], gain: number) => {
    for (let row = 0; row < cuts; row++) {
      const [fromM, toM] = [startM + (row / cuts) * lengthM, startM + ((row + 1) / cuts) * lengthM];
      const corners = patch(track, fromM, toM, rightM, leftM);
      const [a, b, c, d] = corners;
      const slope = (b[2] + c[2] - a[2] - d[2]) / 2 / (toM - fromM);
      const bank = Math.abs(c[2] + d[2] - a[2] - b[2]) / 2 / (leftM - rightM);
      const grain = hash(Math.round(fromM * 4), Math.round(rightM));
      const [damp = "", dry = ""] = colours;
      const colour = blend(rgb(damp), rgb(dry), 0.5 + 0.12 * grain + 0.5 * gain * bank);
      faces.push({ corners, tint: new Tint(colour, clamp(1 + gain * slope, 0.55, 1.45)) });
    }
  };
  strip(-halfM - VERGE_M, -halfM, Math.ceil(rows / 2), palette.turf, 0.4);
  strip(halfM, halfM + VERGE_M, Math.ceil(rows / 2), palette.turf, 0.4);
  for (let lane = 0; lane < lanes; lane++) {
    const edgeM = (at: number) => mix(-halfM, halfM, at / lanes);
    strip(edgeM(lane), edgeM(lane + 1), rows, palette.dirt, 1.1);
  }
  return faces;
}

/** The corners of a piece of the track, anticlockwise from above. */
export function patch(
  track: Track,
  fromM: number,
  toM: number,
  rightM: number,
  leftM: number,
): [Triple, Triple, Triple, Triple] {
  return [
    onGround(track, fromM, rightM),
    onGround(track, toM, rightM),
    onGround(track, toM, leftM),
    onGround(track, fromM, leftM),
  ];
}
