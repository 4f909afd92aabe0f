import { expect, test } from "vitest";
import { Gamepads, type Pad } from "../../src/games/motocross/input/gamepad";
import { controls } from "../../src/games/motocross/input/rider-input";

function pad(axes: number[], values: number[], mapping: Pad["mapping"] = ""): Pad {
  const buttons = values.map((value) => ({ value, pressed: value > 0, touched: false }));
  return { id: "0079-0006-USB Joystick", index: 0, mapping, axes, buttons };
}

/** Steering, throttle, brake and lean. */
function ride(pads: Gamepads, ...plugged: Pad[]): number[] {
  return controls(pads.read(plugged)).map((it) => it + 0);
}

test("a pad without the standard mapping rides by its first stick and buttons, and says so", () => {
  const pads = new Gamepads();
  expect(ride(pads, pad([0, 0, -1, -1], [0, 0]))).toEqual([0, 0, 0, 0]);
  expect(ride(pads, pad([1, -1, -1, -1], [1, 0]))).toEqual([127, 127, 0, 127]);
  expect(pads.notice.value).toMatch(/^USB Joystick has no standard layout.*button 1/);
  pads.read([pad([0, 0], [0, 0], "standard")]);
  expect(pads.notice.value).toBeNull();
});

test("pedals and switches that rest at one end do not ride by themselves", () => {
  const pads = new Gamepads();
  expect(ride(pads, pad([-1, 1], [0, 1]))).toEqual([0, 0, 0, 0]);
  ride(pads, pad([0, 0], [0, 0]));
  expect(ride(pads, pad([-1, 1], [0, 1]))).toEqual([-127, 0, 127, 0]);
});

test("a device without a stick is not used, and the player is told", () => {
  const pads = new Gamepads();
  ride(pads, pad([], [0, 0]));
  expect(ride(pads, pad([], [1, 0]))).toEqual([0, 0, 0, 0]);
  expect(pads.notice.value).toContain("cannot be used");
});
