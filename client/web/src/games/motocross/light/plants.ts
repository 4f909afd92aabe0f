// Trees, bushes and boulders, as flat pictures that face the camera.
import { clamp, type Triple } from "../../../maths";
import type { Dice } from "../noise";
import type { Palette } from "../palette";
import { SIGHT_M, Tint } from "./colour";
import type { Shape } from "./painter";

/** A plant shrinks away over this last stretch of sight, so that none appears all at once. */
const SHRINKS_M = 15;

/** Polygons, the hindmost first, in metres to the right of the foot and above it. */
type Picture = [Tint, number[]][];

function pictures({ leaves, rock }: Palette): Record<Palette["growth"][number], Picture> {
  const [dark, lit] = [new Tint(leaves, 0.72), new Tint(leaves, 1.08)];
  const trunk: Picture[number] = [new Tint("#5b4430"), [-0.3, -0.4, 0.3, -0.4, 0.2, 3, -0.2, 3]];
  return {
    conifer: [
      trunk,
      [dark, [-2.4, 1.6, 2.4, 1.6, 1.1, 4.4, 1.7, 4.4, 0, 9.5, -1.7, 4.4, -1.1, 4.4]],
      [lit, [-2.4, 1.6, -0.4, 1.6, 0, 9.5, -1.7, 4.4, -1.1, 4.4]],
    ],
    broadleaf: [
      trunk,
      [dark, [-1.6, 2.5, 1.8, 2.4, 3.2, 4, 2.6, 6.2, 0.6, 7.6, -1.9, 6.9, -3.1, 4.4]],
      [lit, [-3.1, 4.4, -0.6, 4, 1.5, 5.4, 0.6, 7.6, -1.9, 6.9]],
    ],
    cactus: [
      [dark, [-1, 2.9, -1, 1.4, 1, 1.9, 1, 3.4, 0.65, 3.4, 0.65, 2.2, -0.65, 1.8, -0.65, 2.9]],
      [lit, [-0.28, -0.3, 0.28, -0.3, 0.26, 3.8, 0, 4.1, -0.26, 3.8]],
    ],
    bush: [
      [dark, [-1.2, 0, 1.5, 0, 1.4, 0.7, 0.4, 1.3, -0.8, 1.1]],
      [lit, [-1.2, 0, 0.1, 0.4, 0.4, 1.3, -0.8, 1.1]],
    ],
    boulder: [
      [new Tint(rock, 0.8), [-1.4, 0, 1.7, 0, 1.3, 0.9, 0.2, 1.4, -1, 1]],
      [new Tint(rock, 1.1), [-1.4, 0, -0.1, 0.2, 0.2, 1.4, -1, 1]],
    ],
  };
}

export class Plants {
  private readonly pictures: Picture[];

  constructor(palette: Palette) {
    const all = pictures(palette);
    this.pictures = palette.growth.map((name) => all[name]);
  }

  grow(foot: Triple, roll: Dice): Shape {
    const picture = this.pictures[Math.floor(roll(0, this.pictures.length))] ?? [];
    const size = roll(0.75, 1.2);
    return {
      centre: foot,
      radiusM: 4,
      behindM: 0,
      draw(painter, distanceM) {
        const shown = size * clamp((SIGHT_M - distanceM) / SHRINKS_M, 0, 1);
        for (const [tint, pairs] of picture) painter.cutout(foot, pairs, tint.at(distanceM), shown);
      },
    };
  }
}
