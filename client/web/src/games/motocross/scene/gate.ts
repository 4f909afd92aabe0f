// The starting gate: a bar before each place on the grid, which falls flat at the start.
import { Group, type Material, Mesh } from "three";
import { clamp } from "../../../maths";
import type { Land } from "./land";
import { Model } from "./model";

/** From the middle of a bike to the hinge of its bar. */
const HINGE_M = 1.55;
const FALL_S = 0.2;
const RAISED = 0.95;

export class Gate extends Group {
  private readonly bars: Mesh[] = [];

  constructor(land: Land, riders: number, paint: Material) {
    super();
    const { along_m, per_row, row_gap_m } = land.details.gate;
    const slotM = land.details.width_m / per_row;
    const half = slotM * 0.44;
    const bar = new Model()
      .rod("#ffd21f", [-0.62, -half, 0], [-0.62, half, 0], 0.04)
      .rod("#6d7278", [0, -slotM / 2, 0], [0, slotM / 2, 0], 0.045)
      .mirrored((model, side) =>
        model.rod("#d5d8dc", [0, side * half, 0], [-0.62, side * half, 0], 0.028),
      )
      .finish();
    for (let slot = 0; slot < Math.ceil(riders / per_row) * per_row; slot++) {
      const alongM = along_m + HINGE_M - Math.floor(slot / per_row) * row_gap_m;
      const mesh = new Mesh(bar, paint);
      mesh.position.copy(land.at(alongM, ((slot % per_row) + 0.5) * slotM - land.halfWidthM));
      mesh.rotation.set(0, RAISED, land.heading(alongM), "ZYX");
      mesh.castShadow = true;
      this.bars.push(mesh);
    }
    this.add(...this.bars);
  }

  /** `raceS` is negative before the start. */
  update(raceS: number): void {
    for (const { rotation } of this.bars)
      rotation.y = RAISED * (1 - clamp(raceS / FALL_S, 0, 1) ** 2);
  }
}
