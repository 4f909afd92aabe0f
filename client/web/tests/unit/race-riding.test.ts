import { expect, test } from "vitest";
import { readGamepad } from "../../src/games/motocross/input/gamepad";
import { Keyboard } from "../../src/games/motocross/input/keyboard";
import { controls, NO_INPUT, together } from "../../src/games/motocross/input/rider-input";
import { BikePrediction, predict } from "../../src/games/motocross/prediction";
import { QualityScaler } from "../../src/games/motocross/scene/quality";
import { minus } from "../../src/maths";
import type { Pose } from "../../src/netcode/extrapolation";
import { riding, ring } from "./race";

const track = ring();
const { terrain } = track.course;
const start = riding(track, 0);
const apart = (a: Pose | null, b: Pose | null) =>
  a && b ? Math.hypot(...minus(a.position, b.position)) : Infinity;

test("steering shows before the server has heard of it", () => {
  const prediction = new BikePrediction(terrain, (tick) => (tick >= 105 ? 1 : 0));
  prediction.correct(100, start);
  expect(prediction.pose(105, NO_INPUT)?.roll).toBe(0);
  const steered = prediction.pose(115, { ...NO_INPUT, steer: 1 });
  expect(steered?.roll).toBeGreaterThan(0.2);
  expect(steered?.yaw).toBeLessThan(start.yaw);
  expect(steered?.looks[2]).toBeGreaterThan(0);
});

test("a bike in the air falls and flies straight, and never sinks into the ground", () => {
  const flying: Pose = { ...start, position: [start.position[0], start.position[1], 3] };
  const later = predict(flying, 0, 40, () => 1, terrain);
  expect(later.yaw).toBe(flying.yaw);
  expect(later.position[2]).toBeCloseTo(3 - (9.81 * 0.4 ** 2) / 2, 1);
  expect(predict(start, 0, 40, () => 0, terrain).position[2]).toBe(0);
});

test("a small correction is blended in, and being put back is not", () => {
  const prediction = new BikePrediction(terrain, () => 0);
  const exactly = (pose: Pose, from: number, to: number) =>
    predict(pose, from, to, () => 0, terrain);
  prediction.correct(100, start);
  const before = prediction.pose(110, NO_INPUT);
  const nudged = riding(track, 0.45, 15, 0.5);
  prediction.correct(103, nudged);
  expect(apart(prediction.pose(110, NO_INPUT), before)).toBeLessThan(1e-9);
  expect(apart(prediction.pose(150, NO_INPUT), exactly(nudged, 103, 150))).toBeLessThan(0.01);

  const putBack = riding(track, -30, 0);
  prediction.correct(145, putBack);
  expect(apart(prediction.pose(150, NO_INPUT), putBack)).toBeLessThan(1e-9);
});

test("a tap steers a little and a held key fully, however often it is read", () => {
  const steerAt = (readsMs: number[]) => {
    const keyboard = new Keyboard();
    keyboard.set("ArrowLeft", true, 1000);
    return readsMs.map((ms) => keyboard.read(1000 + ms).steer).at(-1);
  };
  expect(steerAt([80])).toBeCloseTo(-0.25);
  expect(steerAt([10, 35, 80])).toBeCloseTo(-0.25);
  expect(steerAt([500])).toBe(-1);
});

test("steering centres when the key is let go, and opposite keys cancel", () => {
  const keyboard = new Keyboard();
  keyboard.set("KeyD", true, 0);
  keyboard.set("KeyD", false, 1000);
  expect(keyboard.read(1200).steer).toBe(0);
  for (const code of ["KeyA", "KeyD", "KeyW", "KeyQ"]) keyboard.set(code, true, 1200);
  expect(controls(keyboard.read(2000))).toEqual([0, 127, 0, -127]);
});

test("a resting stick does nothing, and devices together stay in range", () => {
  const pad = (axes: number[], trigger: number) => {
    const button = (value: number) => ({ value, pressed: value > 0, touched: false });
    return readGamepad({ axes, buttons: [0, 0, 0, 0, 0, 0, 0, trigger].map(button) });
  };
  expect(controls(pad([0.08, -0.2, 0, 0], 0.5)).map(Math.abs)).toEqual([0, 64, 0, 0]);
  const hard = pad([1, -1, 0, 0], 1);
  expect(controls(together([hard, hard]))).toEqual([127, 127, 0, 127]);
});

test("the picture gets cheaper on a slow machine, and better again once it is smooth", () => {
  const scaler = new QualityScaler(false);
  const pixelsAfter = (frameMs: number, seconds: number) => {
    for (let ms = 0; ms < seconds * 1000; ms += frameMs) scaler.drew(frameMs);
    return scaler.quality("auto").pixels;
  };
  const [first, slow, smooth] = [pixelsAfter(33, 5), pixelsAfter(60, 3), pixelsAfter(16, 20)];
  expect(slow).toBeLessThan(first);
  expect(smooth).toBeGreaterThanOrEqual(first);
});

test("3D is given up when less detail does not help, but not for a pause or one bad spell", () => {
  const exhaustedBy = (...frames: [frameMs: number, count: number][]) => {
    const scaler = new QualityScaler(false);
    return frames
      .flatMap(([frameMs, count]) => Array<number>(count).fill(frameMs))
      .some((frameMs) => {
        scaler.drew(frameMs);
        return scaler.exhausted;
      });
  };
  expect(exhaustedBy([1200, 6])).toBe(true);
  expect(exhaustedBy([50, 100])).toBe(true);
  expect(exhaustedBy([50, 60], [25, 400])).toBe(false);
  expect(exhaustedBy([400, 3], [16, 200], [60_000, 1], [16, 200])).toBe(false);
});
