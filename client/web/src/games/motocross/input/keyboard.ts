// Turns keys, which are on or off, into smooth steering. Times are in milliseconds.
import { approach } from "../../../maths";
import { HeldKeys } from "../../../widgets/held-keys";
import type { RiderInput } from "./rider-input";

/** By their place on the keyboard, whatever its layout. */
const KEYS = {
  left: ["ArrowLeft", "KeyA"],
  right: ["ArrowRight", "KeyD"],
  throttle: ["ArrowUp", "KeyW"],
  brake: ["ArrowDown", "KeyS", "Space"],
  back: ["KeyQ"],
  forward: ["KeyE"],
};

/** By their place too, or on some layout one of them would be a key for riding. */
export const SHORTCUTS = { fullScreen: "KeyF", netcode: "KeyN", camera: "KeyC" };

/** A held key steers fully after this long, so that a tap is a small correction. */
const STEER_IN_S = 0.32;
const STEER_OUT_S = 0.12;

export class Keyboard extends HeldKeys<keyof typeof KEYS> {
  private steer = 0;
  private readMs = 0;

  constructor() {
    super(KEYS);
  }

  override set(code: string, down: boolean, nowMs: number): void {
    this.advance(nowMs);
    super.set(code, down, nowMs);
  }

  read(nowMs: number): RiderInput {
    this.advance(nowMs);
    const [throttle, brake] = [this.on("throttle"), this.on("brake")];
    return { steer: this.steer, throttle, brake, lean: this.on("forward") - this.on("back") };
  }

  private advance(nowMs: number): void {
    let seconds = Math.max(nowMs - this.readMs, 0) / 1000;
    this.readMs = Math.max(nowMs, this.readMs);
    const wanted = this.on("right") - this.on("left");
    if (this.steer * wanted <= 0) {
      const centringS = Math.abs(this.steer) * STEER_OUT_S;
      this.steer = approach(this.steer, 0, seconds / STEER_OUT_S);
      seconds = Math.max(seconds - centringS, 0);
    }
    this.steer = approach(this.steer, wanted, seconds / STEER_IN_S);
  }
}
