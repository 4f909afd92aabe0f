// Places tape, flags, bales and spectators along the track. None of it is solid.
import { Color, type Vector3 } from "three";
import type { Feature } from "../../../generated/motocross";
import { dice } from "../noise";
import type { Land } from "./land";
import { Model } from "./model";
import type { Scatter } from "./scatter";

const STAKES_APART_M = 5;
const SHIRTS = ["#d8442c", "#f2c94c", "#2f74c0", "#f1f0ea", "#2b2d33", "#e58a3a", "#58a7d8"];
const SKINS = ["#e8bb96", "#b9805a", "#7a5038"];

export function furnish(land: Land, scatter: Scatter): void {
  for (const side of [1, -1]) tape(land, scatter, side);
  flagCheckpoints(land, scatter);
  land.details.features.forEach((feature, index) => {
    if (feature.kind === "berm") bales(land, scatter, feature);
    else crowd(land, scatter, (feature.from_m + feature.to_m) / 2, index % 2 ? 1 : -1);
  });
  for (const side of [1, -1]) crowd(land, scatter, 10, side);
}

/** Stakes with tape between them: blue on the left and yellow on the right. */
function tape(land: Land, scatter: Scatter, side: number): void {
  const stakes = Math.round(land.course.lengthM / STAKES_APART_M);
  const foot = (stake: number) =>
    land.at((stake / stakes) * land.course.lengthM, side * (land.halfWidthM + 0.9));
  const colour = side > 0 ? "#2f8fe0" : "#ffd21f";
  for (let stake = 0; stake < stakes; stake++) {
    const [here, next] = [foot(stake), foot(stake + 1)];
    if (land.clearance(here.x, here.y) < 0) continue;
    const { x, y, z } = next.sub(here);
    const model = new Model()
      .rod("#f1f0ea", [0, 0, -0.2], [0, 0, 0.7], 0.045, 0.045, 4)
      .rod(colour, [0, 0, 0.7], [0, 0, 1], 0.06, 0.06, 4)
      .rod(colour, [0, 0, 0.75], [x, y, z + 0.75], 0.028, 0.028, 3);
    scatter.put(model.finish(), here);
  }
}

function flagCheckpoints(land: Land, scatter: Scatter): void {
  const flag = new Model()
    .rod("#d5d8dc", [0, 0, -0.3], [0, 0, 4.3], 0.04, 0.025, 4)
    .slab("#e8641f", [0, 1.2, 0.7, 1.5, 0.85, 3.5, 0.55, 4.15, 0, 4.35], 0.02)
    .slab("#f1f0ea", [0.02, 2.3, 0.78, 2.7, 0.8, 3.1, 0.02, 2.7], 0.03)
    .finish();
  for (const alongM of land.details.checkpoints_m) {
    for (const side of [1, -1]) {
      const heading = land.heading(alongM) + (side * Math.PI) / 2;
      scatter.put(flag, land.at(alongM, side * (land.halfWidthM + 1.3)), { heading });
    }
  }
}

/** Padded bales round the outside of a turn, which also show from afar where it goes. */
function bales(land: Land, scatter: Scatter, { from_m, to_m }: Feature): void {
  const outside = -Math.sign(land.bend((from_m + to_m) / 2));
  const bale = new Model()
    .slab("#fff", [-0.7, -0.3, 0.7, -0.3, 0.7, 0.55, -0.7, 0.55], 0.55)
    .finish();
  for (let alongM = from_m, count = 0; alongM < to_m; alongM += 1.9, count++) {
    const at = land.at(alongM, outside * (land.halfWidthM + 1.5));
    const tint = new Color(count % 2 ? "#f1f0ea" : "#d23b26");
    if (land.clearance(at.x, at.y) < 0.5) continue;
    scatter.put(bale, at, { heading: land.heading(alongM), tint });
  }
}

function crowd(land: Land, scatter: Scatter, alongM: number, side: number): void {
  const roll = dice(Math.round(alongM) * side);
  const pick = (colours: string[]) => colours[Math.floor(roll(0, colours.length))] ?? "#fff";
  for (let left = 12; left > 0; left--) {
    const at = land.at(alongM + roll(-8, 8), side * (land.halfWidthM + roll(3.5, 6)));
    if (land.clearance(at.x, at.y) < 3) continue;
    const [shirt, cheering] = [pick(SHIRTS), roll(0, 1) < 0.4];
    const person = new Model()
      .box(shirt, [0, 0, 1.15], [0.24, 0.42, 0.6])
      .ball(pick(SKINS), [0, 0, 1.6], [0.12, 0.12, 0.14], 5)
      .mirrored((model, y) =>
        model
          .rod("#2e3a52", [0, y * 0.12, -0.2], [0, y * 0.1, 0.86], 0.08, 0.11, 4)
          .rod(shirt, [0, y * 0.24, 1.4], [0.1, y * 0.36, cheering ? 1.95 : 0.85], 0.06, 0.05, 3),
      );
    const heading = land.heading(alongM) - (side * Math.PI) / 2 + roll(-0.5, 0.5);
    scatter.put(person.finish(), at, { heading, scale: roll(0.9, 1.08) });
    land.shade(at.x + 0.4, at.y + 0.4, 0.8);
  }
  const pitch = land.at(alongM + 13, side * (land.halfWidthM + 6.5));
  if (land.clearance(pitch.x, pitch.y) > 5) tent(land, scatter, pitch, pick(SHIRTS));
}

function tent(land: Land, scatter: Scatter, at: Vector3, colour: string): void {
  const model = new Model()
    .rod(colour, [0, 0, 2.4], [0, 0, 3.4], 2.3, 0, 4)
    .rod("#f1f0ea", [0, 0, 2.15], [0, 0, 2.4], 2.3, 2.3, 4)
    .mirrored((poles, side) =>
      poles
        .rod("#d5d8dc", [side * 2.2, 0, -2], [side * 2.2, 0, 2.2], 0.04, 0.04, 3)
        .rod("#d5d8dc", [0, side * 2.2, -2], [0, side * 2.2, 2.2], 0.04, 0.04, 3),
    );
  scatter.put(model.finish(), at);
  land.shade(at.x + 1.5, at.y + 1.7, 2.4);
}
