// Reads the keyboard, gamepads and touch controls as one input.
import { signal } from "@preact/signals";
import { Gamepads } from "./gamepad";
import { Keyboard } from "./keyboard";
import { NO_INPUT, type RiderInput, together } from "./rider-input";

export class InputDevices {
  readonly keyboard = new Keyboard();
  readonly gamepads = new Gamepads();
  readonly touch = signal(NO_INPUT);

  read(nowMs: number): RiderInput {
    return together([this.keyboard.read(nowMs), this.gamepads.read(), this.touch.peek()]);
  }
}
