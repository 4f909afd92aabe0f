import { approach } from "../maths";
import type { Grip } from "./grip";

/** By their place on the keyboard, whatever its layout. */
const KEYS = {
  left: ["ArrowLeft", "KeyA"],
  right: ["ArrowRight", "KeyD"],
  throttle: ["ArrowUp", "KeyW"],
  brake: ["ArrowDown", "KeyS", "Space"],
  back: ["KeyQ"],
  forward: ["KeyE"],
};
const CODES = Object.values(KEYS).flat();

/** A held key steers fully after this long, so that a tap is a small correction. */
const STEER_IN_S = 0.32;
const STEER_OUT_S = 0.12;

/** Keys, which are on or off, made into steering that is smooth. Times are in milliseconds. */
export class Keyboard {
  private readonly held = new Set<string>();
  private steer = 0;
  private readMs = 0;

  /** Takes the riding keys for itself, until the result is called. */
  listen(): () => void {
    const stop = new AbortController();
    const down = (event: KeyboardEvent) => {
      const target = event.target as HTMLElement;
      if (event.ctrlKey || event.metaKey || event.altKey || !CODES.includes(event.code)) return;
      if (target.closest("input, select, textarea, dialog")) return;
      event.preventDefault();
      // Or the space bar would press whichever button was clicked last.
      target.blur();
      this.set(event.code, true, event.timeStamp);
    };
    addEventListener("keydown", down, stop);
    addEventListener("keyup", ({ code, timeStamp }) => this.set(code, false, timeStamp), stop);
    // A key that is let go in another window sends nothing.
    addEventListener("blur", () => this.held.clear(), stop);
    return () => {
      stop.abort();
      this.held.clear();
    };
  }

  set(code: string, down: boolean, nowMs: number): void {
    this.advance(nowMs);
    if (down) this.held.add(code);
    else this.held.delete(code);
  }

  read(nowMs: number): Grip {
    this.advance(nowMs);
    const [throttle, brake] = [this.on("throttle"), this.on("brake")];
    return { steer: this.steer, throttle, brake, lean: this.on("forward") - this.on("back") };
  }

  private on(action: keyof typeof KEYS): number {
    return Number(KEYS[action].some((code) => this.held.has(code)));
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
