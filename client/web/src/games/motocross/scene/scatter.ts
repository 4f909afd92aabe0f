import {
  BufferGeometry,
  Color,
  Float32BufferAttribute,
  Group,
  type Material,
  Mesh,
  Vector3,
} from "three";

const TILE_M = 48;
const UP = new Vector3(0, 0, 1);

interface Tile {
  positions: number[];
  normals: number[];
  colours: number[];
  corners: number[];
}

interface Placing {
  heading?: number;
  scale?: number;
  tint?: Color;
}

/** Things that never move, joined into a mesh for each tile of the map. */
export class Scatter extends Group {
  private readonly tiles = new Map<string, Tile>();

  put(model: BufferGeometry, at: Vector3, placing: Placing = {}): void {
    const { heading = 0, scale = 1, tint = new Color() } = placing;
    const key = [Math.floor(at.x / TILE_M), Math.floor(at.y / TILE_M)].join();
    const tile = this.tiles.get(key) ?? { positions: [], normals: [], colours: [], corners: [] };
    this.tiles.set(key, tile);
    const first = tile.positions.length / 3;
    for (const corner of model.index?.array ?? []) tile.corners.push(first + corner);
    const read = (name: string, index: number) =>
      new Vector3().fromBufferAttribute(model.getAttribute(name), index);
    for (let index = 0; index < model.getAttribute("position").count; index++) {
      const position = read("position", index).applyAxisAngle(UP, heading);
      const { x: r, y: g, z: b } = read("color", index);
      tile.positions.push(...position.multiplyScalar(scale).add(at).toArray());
      tile.normals.push(...read("normal", index).applyAxisAngle(UP, heading).toArray());
      tile.colours.push(r * tint.r, g * tint.g, b * tint.b);
    }
  }

  finish(material: Material): this {
    for (const { positions, normals, colours, corners } of this.tiles.values()) {
      const geometry = new BufferGeometry()
        .setAttribute("position", new Float32BufferAttribute(positions, 3))
        .setAttribute("normal", new Float32BufferAttribute(normals, 3))
        .setAttribute("color", new Float32BufferAttribute(colours, 3))
        .setIndex(corners);
      geometry.computeBoundingSphere();
      this.add(new Mesh(geometry, material));
    }
    this.tiles.clear();
    return this;
  }

  showWithin(eye: Vector3, sightM: number): void {
    for (const mesh of this.children as Mesh[]) {
      mesh.visible = (mesh.geometry.boundingSphere?.distanceToPoint(eye) ?? 0) < sightM;
    }
  }
}
