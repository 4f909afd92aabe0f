// A texture of noise, for the grain of the ground.
import { DataTexture, LinearFilter, LinearMipmapLinearFilter, RepeatWrapping } from "three";
import { noise } from "../noise";

const SIDE = 256;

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
