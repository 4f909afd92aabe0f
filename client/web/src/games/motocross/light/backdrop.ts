// Paints the sky, clouds and far hills, which turn with the camera.
import { TAU, wrap } from "../../../maths";
import { paint } from "../../../widgets/canvas";
import { hash, noise } from "../noise";
import { blend, css, HAZE, rgb } from "./colour";
import type { Painter } from "./painter";

/** Flat bands cost a processor far less than a gradient does. */
const BANDS = 20;
const SKY = Array.from({ length: BANDS }, (_, band) =>
  css(blend(rgb("#d6e6f0"), rgb("#6aa6e6"), band / (BANDS - 1))),
);
/** Sizes in the sky are angles. */
const BAND_HEIGHT = 0.018;
const RANGES = [
  { colour: "#b3c6d6", height: 0.13, bumps: 17 },
  { colour: css(HAZE), height: 0.06, bumps: 29 },
];
const RANGE_POINTS = 180;
const CLOUDS = 14;

export function paintBackdrop({ pen, projection }: Painter): void {
  const { width, height, focal, horizon, heading } = projection;
  const up = (angle: number) => Math.round(horizon - angle * focal);
  const across = (bearing: number) => width / 2 - Math.tan(wrap(bearing - heading)) * focal;
  const halfField = Math.atan(width / 2 / focal);
  SKY.forEach((colour, band) => {
    const top = band === BANDS - 1 ? 0 : up((band + 1) * BAND_HEIGHT);
    pen.fillStyle = colour;
    pen.fillRect(0, top, width, Math.max(up(band * BAND_HEIGHT) - top, 0));
  });
  for (let cloud = 0; cloud < CLOUDS; cloud++) {
    const bearing = ((cloud + hash(cloud, 0)) / CLOUDS) * TAU;
    if (Math.abs(wrap(bearing - heading)) > Math.min(halfField + 0.2, 1.5)) continue;
    const [x, y] = [across(bearing), up(0.14 + 0.3 * hash(cloud, 1))];
    const size = focal * (0.02 + 0.02 * hash(cloud, 2));
    pen.beginPath();
    pen.arc(x - size * 1.3, y, size * 0.7, Math.PI, 0);
    pen.arc(x, y, size * 1.2, Math.PI, 0);
    pen.arc(x + size * 1.4, y, size * 0.85, Math.PI, 0);
    paint(pen, "#f2f7fb");
  }
  const step = TAU / RANGE_POINTS;
  for (const range of RANGES) {
    pen.beginPath();
    pen.lineTo(width, up(0));
    for (let at = Math.floor((heading - halfField) / step); ; at++) {
      const turns = (at + RANGE_POINTS) / RANGE_POINTS;
      const peak = noise(turns * range.bumps, 0, range.bumps);
      pen.lineTo(across(at * step), up(range.height * (0.2 + 0.8 * peak)));
      if (at * step > heading + halfField) break;
    }
    pen.lineTo(0, up(0));
    paint(pen, range.colour);
  }
  pen.fillRect(0, up(0), width, height - up(0));
}
