import { signal } from "@preact/signals";
import { Gamepads } from "./gamepad";
import { type Grip, LOOSE, together } from "./grip";
import { Keyboard } from "./keyboard";

/** Every way in which the player can ride. */
export class Hands {
  readonly keyboard = new Keyboard();
  readonly gamepads = new Gamepads();
  readonly touch = signal(LOOSE);

  read(nowMs: number): Grip {
    return together([this.keyboard.read(nowMs), this.gamepads.read(), this.touch.peek()]);
  }
}
