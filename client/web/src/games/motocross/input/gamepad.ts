import { type Grip, stick, together } from "./grip";

const DEAD_ZONE = 0.12;
/** A thumb that steers strays up and down too. */
const LEAN_DEAD_ZONE = 0.35;
/** In the standard mapping. */
const BUTTONS = { a: 0, b: 1, x: 2, leftTrigger: 6, rightTrigger: 7, left: 14, right: 15 };

export function readGamepads(): Grip {
  // Some browsers offer none to a page on plain HTTP.
  const pads = navigator.getGamepads?.() ?? [];
  return together(pads.flatMap((pad) => (pad?.mapping === "standard" ? readGamepad(pad) : [])));
}

export function readGamepad({ axes, buttons }: Pick<Gamepad, "axes" | "buttons">): Grip {
  const pressed = (name: keyof typeof BUTTONS) => buttons[BUTTONS[name]]?.value ?? 0;
  const pushed = (axis: number) => stick(-(axes[axis] ?? 0), LEAN_DEAD_ZONE);
  return {
    steer: stick(axes[0] ?? 0, DEAD_ZONE) + pressed("right") - pressed("left"),
    throttle: Math.max(pressed("rightTrigger"), pressed("a")),
    brake: Math.max(pressed("leftTrigger"), pressed("b"), pressed("x")),
    lean: pushed(1) + pushed(3),
  };
}
