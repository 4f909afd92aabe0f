// The land round the track, as coarse shaded squares with what grows on them.
import { clamp, type Triple } from "../../../maths";
import { dice, noise } from "../noise";
import type { Palette } from "../palette";
import type { Track } from "../track";
import { blend, rgb, SIGHT_M, Tint } from "./colour";
import type { Painter, Shape } from "./painter";
import { Plants } from "./plants";

const SIDE_M = 10;
/** The squares only roughly follow the terrain, so they lie low and hide only what is well beyond. */
const SAMPLES_M = [-3, 0, 3];
const BEHIND_M = 18;
const PLANTS_CLEAR_M = 6;
/** More squares than the longest track has in sight of it. */
const MOST_SQUARES = 20_000;

export class Ground {
  private readonly squares = new Map<number, Shape[]>();
  private readonly plants: Plants;

  constructor(
    private readonly track: Track,
    private readonly palette: Palette,
  ) {
    this.plants = new Plants(palette);
  }

  /** Hands the painter the squares round its camera. Each is made when it is first in sight. */
  show(painter: Painter): void {
    const { projection } = painter;
    const [x, y] = projection.eye;
    const first = (at: number) => Math.floor((at - SIGHT_M) / SIDE_M);
    if (this.squares.size > MOST_SQUARES) this.squares.clear();
    for (let row = first(y); row * SIDE_M < y + SIGHT_M; row++) {
      for (let column = first(x); column * SIDE_M < x + SIGHT_M; column++) {
        if (projection.aheadM([column * SIDE_M, row * SIDE_M, 0]) < -2 * SIDE_M) continue;
        const key = row * 2 ** 14 + column;
        const shapes = this.squares.get(key) ?? this.square(column, row);
        this.squares.set(key, shapes);
        painter.add(shapes);
      }
    }
  }

  private square(column: number, row: number): Shape[] {
    const { track, palette } = this;
    const { terrain } = track.course;
    const corner = (east: number, north: number): Triple => {
      const [x, y] = [(column + east) * SIDE_M, (row + north) * SIDE_M];
      const near = SAMPLES_M.flatMap((dx) => SAMPLES_M.map((dy) => terrain.height(x + dx, y + dy)));
      return [x, y, Math.min(...near)];
    };
    const corners = [corner(0, 0), corner(1, 0), corner(1, 1), corner(0, 1)] as const;
    const roll = dice(row * 7919 + column);
    // The sun is in the south-west.
    const light = clamp(1 + (corners[2][2] - corners[0][2]) / SIDE_M / 2, 0.7, 1.25);
    const dryness = 0.2 + 0.5 * noise(column / 3, row / 3) + roll(0, 0.1);
    const tint = new Tint(blend(rgb(palette.turf[0]), rgb(palette.turf[1]), dryness), light);
    const square: Shape = {
      centre: corner(0.5, 0.5),
      radiusM: SIDE_M,
      behindM: BEHIND_M,
      draw: (painter, distanceM) => painter.polygon(corners, tint.at(distanceM)),
    };
    if (roll(0, 1) > palette.cover * 1.6 * noise(column / 5 + 40, row / 5)) return [square];
    const [x, y] = [(column + roll(0, 1)) * SIDE_M, (row + roll(0, 1)) * SIDE_M];
    const clearM = track.details.width_m / 2 + PLANTS_CLEAR_M;
    const crowds = track.course.path.some(
      (it) => (it[0] - x) ** 2 + (it[1] - y) ** 2 < clearM ** 2,
    );
    return crowds ? [square] : [square, this.plants.grow([x, y, terrain.height(x, y)], roll)];
  }
}
