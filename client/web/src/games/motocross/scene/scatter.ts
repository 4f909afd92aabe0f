// Joins things that never move into one mesh for each tile of the map.
import { type BufferGeometry, Color, Group, type Material, Matrix4, Mesh, Vector3 } from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";

const TILE_M = 48;

export class Scatter extends Group {
  private readonly tiles = new Map<string, BufferGeometry[]>();

  put(
    model: BufferGeometry,
    at: Vector3,
    { heading = 0, scale = 1, tint = new Color() } = {},
  ): void {
    const size = new Vector3().setScalar(scale);
    const part = model
      .clone()
      .applyMatrix4(new Matrix4().makeRotationZ(heading).scale(size).setPosition(at));
    const [colours, colour] = [part.getAttribute("color"), new Color()];
    for (let index = 0; index < colours.count; index++) {
      const { r, g, b } = colour.fromBufferAttribute(colours, index).multiply(tint);
      colours.setXYZ(index, r, g, b);
    }
    const key = [Math.floor(at.x / TILE_M), Math.floor(at.y / TILE_M)].join();
    if (!this.tiles.has(key)) this.tiles.set(key, []);
    this.tiles.get(key)?.push(part);
  }

  finish(material: Material): this {
    for (const parts of this.tiles.values()) {
      const geometry = mergeGeometries(parts);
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
