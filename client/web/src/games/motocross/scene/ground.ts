// Meshes the land in square patches, made when first seen and coarser with distance.
import { BufferGeometry, Float32BufferAttribute, Group, type Material, Mesh, Vector3 } from "three";
import { clamp } from "../../../maths";
import type { Land } from "./land";

const PATCH_M = 32;
/** A patch is never coarser than this many squares a side. */
const FEWEST_SQUARES = 4;
/** Patches out of sight are dropped when more than this are kept. */
const MOST_KEPT = 1500;

export class Ground extends Group {
  private readonly patches = new Map<string, Mesh>();
  private readonly cells: number;
  private readonly cellM: number;
  private arranged = "";

  constructor(
    private readonly land: Land,
    private readonly material: Material,
  ) {
    super();
    this.cellM = land.course.terrain.cellM;
    this.cells = clamp(2 ** Math.round(Math.log2(PATCH_M / this.cellM)), FEWEST_SQUARES, 128);
  }

  /** A square is about as wide as its distance over `detail`. */
  update(eye: Vector3, sightM: number, detail: number): void {
    const view = [Math.round(eye.x / 4), Math.round(eye.y / 4), sightM, detail].join();
    if (view === this.arranged) return;
    this.arranged = view;
    this.clear();
    const sideM = this.cells * this.cellM;
    const first = (at: number) => Math.floor((at - sightM) / sideM);
    const gap = (at: number, index: number) => at - clamp(at, index * sideM, (index + 1) * sideM);
    for (let row = first(eye.y); row * sideM < eye.y + sightM; row++) {
      for (let column = first(eye.x); column * sideM < eye.x + sightM; column++) {
        const distanceM = Math.hypot(gap(eye.x, column), gap(eye.y, row));
        const wanted = 2 ** Math.floor(Math.log2(distanceM / detail / this.cellM));
        const stride = clamp(wanted, 1, this.cells / FEWEST_SQUARES);
        if (distanceM < sightM) this.add(this.patch(column, row, stride));
      }
    }
    if (this.patches.size > MOST_KEPT) this.forget();
  }

  private forget(): void {
    for (const [key, patch] of this.patches) {
      if (patch.parent) continue;
      patch.geometry.dispose();
      this.patches.delete(key);
    }
  }

  private patch(column: number, row: number, stride: number): Mesh {
    const key = [column, row, stride].join();
    const patch = this.patches.get(key) ?? new Mesh(this.shape(column, row, stride), this.material);
    patch.receiveShadow = true;
    patch.matrixAutoUpdate = false;
    this.patches.set(key, patch);
    return patch;
  }

  /** The outermost ring of points hangs down as a skirt, which hides the cracks between patches. */
  private shape(column: number, row: number, stride: number): BufferGeometry {
    const { land } = this;
    const [squares, stepM] = [this.cells / stride, this.cellM * stride];
    const side = squares + 3;
    const [positions, normals, corners]: [number[], number[], number[]] = [[], [], []];
    const normal = new Vector3();
    for (let j = -1; j <= squares + 1; j++) {
      for (let i = -1; i <= squares + 1; i++) {
        const [east, north] = [clamp(i, 0, squares), clamp(j, 0, squares)];
        const [x, y] = [(column * squares + east) * stepM, (row * squares + north) * stepM];
        const dropM = east === i && north === j ? 0 : stepM;
        const fall = (dx: number, dy: number) =>
          land.height(x - dx, y - dy) - land.height(x + dx, y + dy);
        normal.set(fall(stepM / 2, 0), fall(0, stepM / 2), stepM).normalize();
        const at = positions.length / 3;
        positions.push(x, y, land.height(x, y) - dropM);
        normals.push(normal.x, normal.y, normal.z);
        // Split from south-east to north-west, as the terrain is.
        if (i <= squares && j <= squares) {
          corners.push(at, at + 1, at + side, at + 1, at + side + 1, at + side);
        }
      }
    }
    return new BufferGeometry()
      .setAttribute("position", new Float32BufferAttribute(positions, 3))
      .setAttribute("normal", new Float32BufferAttribute(normals, 3))
      .setIndex(corners);
  }
}
