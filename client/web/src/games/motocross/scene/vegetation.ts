// Trees, bushes, boulders and grass.
import { BufferGeometry, Color, Float32BufferAttribute, IcosahedronGeometry, Vector3 } from "three";
import { TAU, type Triple } from "../../../maths";
import { type Dice, dice, noise } from "../noise";
import type { Palette } from "../palette";
import type { Land } from "./land";
import { Model } from "./model";
import type { Scatter } from "./scatter";
import { SUN } from "./sky";

const SPACING_M = 8;
const MOST_PLOTS = 6000;
const MOST_TUFTS = 9000;
/** How far beyond the chart things still grow. */
const OUTSKIRTS_M = 70;
const BARK = "#5b4430";

interface Species {
  model: Model;
  /** The middle and the radius of what casts its shadow. */
  crown: [heightM: number, radiusM: number];
  /** How near to the dirt it may stand. */
  clearanceM: number;
}

function lump(centre: Triple, radius: number, flatness = 0.85): BufferGeometry {
  const solid = new IcosahedronGeometry(radius).rotateX(centre[2] * 5).rotateZ(centre[0] * 7);
  return solid.scale(1, 1, flatness).translate(...centre);
}

function species({ leaves, rock }: Palette): Record<Palette["growth"][number], Species> {
  const green = (light: number) => new Color(leaves).multiplyScalar(light);
  const trunk = (heightM: number) =>
    new Model().rod(BARK, [0, 0, -1], [0, 0, heightM], 0.32, 0.17, 5);
  const conifer = trunk(2.5);
  for (const tier of [0, 1, 2, 3]) {
    const baseM = 1.7 + tier * 1.8;
    conifer.rod(green(0.6 + tier * 0.13), [0, 0, baseM], [0, 0, baseM + 3.4], 2.4 - tier * 0.47, 0);
  }
  const broadleaf = trunk(4)
    .add(green(1.25), lump([0, 0, 6], 2.4))
    .add(green(0.85), lump([1.5, 0.5, 4.5], 2))
    .add(green(1), lump([-1.2, 1.1, 4.7], 1.9))
    .add(green(0.75), lump([-0.4, -1.5, 4.3], 1.9));
  const cactus = new Model()
    .rod(leaves, [0, 0, -0.5], [0, 0, 4], 0.3, 0.24, 6)
    .mirrored((model, side) => {
      const [y, z] = [side * 0.85, 1.9 + side * 0.35];
      model.rod(leaves, [0, 0, z - 0.2], [0, y, z], 0.18, 0.18, 5);
      model.rod(leaves, [0, y, z - 0.15], [0, y, z + 1.2], 0.2, 0.16, 5);
    });
  const bush = new Model()
    .add(green(1.1), lump([0, 0, 0.45], 0.95))
    .add(green(0.8), lump([0.8, 0.3, 0.3], 0.7));
  const boulder = new Model()
    .add(rock, lump([0, 0, 0.3], 1.4, 0.7))
    .add(rock, lump([1.3, 0.6, 0.1], 0.7));
  return {
    conifer: { model: conifer, crown: [3.6, 2.7], clearanceM: 6 },
    broadleaf: { model: broadleaf, crown: [4.4, 3.6], clearanceM: 7 },
    cactus: { model: cactus, crown: [1, 0.9], clearanceM: 4 },
    bush: { model: bush, crown: [0.5, 1.4], clearanceM: 3.5 },
    boulder: { model: boulder, crown: [0.5, 1.7], clearanceM: 5 },
  };
}

function tint(roll: Dice): Color {
  return new Color(roll(0.85, 1.3), roll(0.9, 1.12), roll(0.8, 1.05));
}

/** Plants woods and strays clear of the track, and casts their shadows on `land`. */
export function plant(land: Land, scatter: Scatter): void {
  const all = species(land.palette);
  const kinds = land.palette.growth.map((name) => ({
    ...all[name],
    shape: all[name].model.finish(),
  }));
  const roll = dice(2);
  const { x: west, y: south, z: width, w: depth } = land.bounds;
  const areaM2 = (width + 2 * OUTSKIRTS_M) * (depth + 2 * OUTSKIRTS_M);
  const stepM = Math.max(SPACING_M, Math.sqrt(areaM2 / MOST_PLOTS));
  for (let north = -OUTSKIRTS_M; north < depth + OUTSKIRTS_M; north += stepM) {
    for (let east = -OUTSKIRTS_M; east < width + OUTSKIRTS_M; east += stepM) {
      const [x, y] = [west + east + roll(0, stepM), south + north + roll(0, stepM)];
      const kind = kinds[Math.floor(roll(0, kinds.length))];
      const wooded = noise(x / 45, y / 45) + roll(-0.25, 0.25) < land.palette.cover;
      if (!kind || !(wooded || roll(0, 1) < 0.05)) continue;
      if (land.clearance(x, y) < kind.clearanceM) continue;
      const scale = roll(0.75, 1.35);
      const placing = { heading: roll(0, TAU), scale, tint: tint(roll) };
      scatter.put(kind.shape, new Vector3(x, y, land.height(x, y)), placing);
      const cast = (kind.crown[0] * scale) / SUN.z;
      land.shade(x - SUN.x * cast, y - SUN.y * cast, kind.crown[1] * scale);
    }
  }
}

/** Tufts along both verges. Their blades are lit as the ground is, from above. */
export function sow(land: Land, scatter: Scatter): void {
  const roll = dice(3);
  const blades = [0, 1, 2, 3, 4].map((blade) => {
    const [x, y] = [Math.cos(blade * 1.3), Math.sin(blade * 1.3)];
    const root = (side: number) => [x * 0.05 - y * side * 0.025, y * 0.05 + x * side * 0.025, 0];
    return [...root(1), ...root(-1), x * 0.17, y * 0.17, roll(0.2, 0.34)];
  });
  const [dark, light] = land.palette.turf.map((colour) => new Color(colour).toArray());
  const each = (values: number[]) =>
    new Float32BufferAttribute(
      blades.flatMap(() => values),
      3,
    );
  const tuft = new BufferGeometry()
    .setAttribute("position", new Float32BufferAttribute(blades.flat(), 3))
    .setAttribute("normal", each([0, 0, 1, 0, 0, 1, 0, 0, 1]))
    .setAttribute("color", each([dark, dark, light].flatMap((colour) => colour ?? [])))
    .setIndex(blades.flatMap((_, blade) => [0, 1, 2, 2, 1, 0].map((corner) => blade * 3 + corner)));
  const { lengthM } = land.course;
  for (let left = Math.min(lengthM * 7, MOST_TUFTS); left > 0; left--) {
    const outM = land.halfWidthM + 0.5 + roll(0, 2.6) ** 2;
    const at = land.at(roll(0, lengthM), outM * Math.sign(roll(-1, 1)));
    const placing = { heading: roll(0, TAU), scale: roll(0.7, 1.4), tint: tint(roll) };
    if (land.clearance(at.x, at.y) > 0.3) scatter.put(tuft, at, placing);
  }
}
