// Seeded noise and random numbers, so that a track looks the same to everyone.
import {
  DataTexture,
  LinearFilter,
  LinearMipmapLinearFilter,
  MathUtils,
  RepeatWrapping,
} from "three";
import { mix } from "../../../maths";

const SIDE = 256;

/** A number from 0 to 1 for each pair of integers. */
export function hash(x: number, y: number): number {
  let bits = Math.imul(x, 0x27d4eb2d) ^ Math.imul(y + 0x3c6e, 0x165667b1);
  bits = Math.imul(bits ^ (bits >>> 15), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

export type Dice = (least: number, most: number) => number;

export function dice(seed: number): Dice {
  let throws = 0;
  return (least, most) => mix(least, most, hash(seed, throws++));
}

/** Smooth noise from 0 to 1, with bumps about 1 apart, that repeats after `period`. */
export function noise(x: number, y: number, period = 1 << 16): number {
  const [west, south] = [Math.floor(x), Math.floor(y)];
  const east = MathUtils.smoothstep(x - west, 0, 1);
  const north = MathUtils.smoothstep(y - south, 0, 1);
  const at = (dx: number, dy: number) => hash((west + dx) % period, (south + dy) % period);
  return mix(mix(at(0, 0), at(1, 0), east), mix(at(0, 1), at(1, 1), east), north);
}

/** A tile of noise: broad in red, middling in green, fine in blue, and green's slope in alpha. */
export function noiseTile(): DataTexture {
  const layers = (x: number, y: number, period: number) => {
    const layer = (times: number) =>
      noise((x * period * times) / SIDE, (y * period * times) / SIDE, period * times);
    return 0.54 * layer(1) + 0.3 * layer(2) + 0.16 * layer(4);
  };
  const texels = new Uint8ClampedArray(SIDE * SIDE * 4);
  for (let y = 0; y < SIDE; y++) {
    for (let x = 0; x < SIDE; x++) {
      const middling = layers(x, y, 16);
      const slope = 0.5 + 2 * (layers(x + 1, y, 16) - middling);
      const texel = [layers(x, y, 5), middling, layers(x, y, 64), slope].map((it) => it * 255);
      texels.set(texel, (y * SIDE + x) * 4);
    }
  }
  const tile = smoothed(new DataTexture(new Uint8Array(texels.buffer), SIDE, SIDE));
  tile.wrapS = tile.wrapT = RepeatWrapping;
  return tile;
}

/** Data textures start out blocky, and are not sent to the GPU until told. */
export function smoothed(texture: DataTexture): DataTexture {
  texture.magFilter = LinearFilter;
  texture.minFilter = LinearMipmapLinearFilter;
  texture.generateMipmaps = true;
  texture.needsUpdate = true;
  return texture;
}
