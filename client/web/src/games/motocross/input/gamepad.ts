// Riding with gamepads, with the browser's standard mapping or without.
import { signal } from "@preact/signals";
import { type RiderInput, stick, together } from "./rider-input";

const DEAD_ZONE = 0.12;
/** A thumb that steers strays up and down too. */
const LEAN_DEAD_ZONE = 0.35;
const PEDAL_AT_REST = 0.9;
/** In the standard mapping. */
const BUTTONS = { a: 0, b: 1, x: 2, leftTrigger: 6, rightTrigger: 7, left: 14, right: 15 };

export type Pad = Pick<Gamepad, "id" | "index" | "mapping" | "axes" | "buttons">;

export function readGamepad({ axes, buttons }: Pick<Gamepad, "axes" | "buttons">): RiderInput {
  const pressed = (name: keyof typeof BUTTONS) => buttons[BUTTONS[name]]?.value ?? 0;
  const pushed = (axis: number) => stick(-(axes[axis] ?? 0), LEAN_DEAD_ZONE);
  return {
    steer: stick(axes[0] ?? 0, DEAD_ZONE) + pressed("right") - pressed("left"),
    throttle: Math.max(pressed("rightTrigger"), pressed("a")),
    brake: Math.max(pressed("leftTrigger"), pressed("b"), pressed("x")),
    lean: pushed(1) + pushed(3),
  };
}

/**
 * A pad without the standard mapping. Nearly every pad, stick and wheel has its main stick on the
 * first two axes and its main buttons first, and nothing else can be relied on.
 */
class UnmappedPad {
  /** A switch or a lever that rests at one end must not ride the bike by itself. */
  private readonly seenAtRest = new Set<keyof RiderInput>();
  /** A wheel has a pedal on its second axis, which rests at one end and passes through the middle. */
  private readonly leans: boolean;

  constructor({ axes }: Pad) {
    this.leans = Math.abs(axes[1] ?? 0) < PEDAL_AT_REST;
  }

  read({ axes, buttons }: Pad): RiderInput {
    const onceAtRest = (control: keyof RiderInput, value = 0) => {
      if (Math.abs(value) < DEAD_ZONE) this.seenAtRest.add(control);
      return this.seenAtRest.has(control) ? value : 0;
    };
    return {
      steer: stick(onceAtRest("steer", axes[0]), DEAD_ZONE),
      throttle: onceAtRest("throttle", buttons[0]?.value),
      brake: onceAtRest("brake", buttons[1]?.value),
      lean: this.leans ? stick(-onceAtRest("lean", axes[1]), LEAN_DEAD_ZONE) : 0,
    };
  }
}

/** All that are plugged in. */
export class Gamepads {
  /** What the player should know of those without the standard mapping. */
  readonly notice = signal<string | null>(null);
  private readonly unmapped = new Map<string, UnmappedPad>();

  read(pads: Pad[] = connectedPads()): RiderInput {
    const others = pads.filter((pad) => pad.mapping !== "standard");
    this.notice.value = [...new Set(others.map(describe))].join(" ") || null;
    return together([
      ...pads.filter((pad) => pad.mapping === "standard").map(readGamepad),
      ...others.filter(isUsable).map((pad) => this.readUnmapped(pad)),
    ]);
  }

  private readUnmapped(pad: Pad): RiderInput {
    const name = `${pad.index} ${pad.id}`;
    const known = this.unmapped.get(name) ?? new UnmappedPad(pad);
    this.unmapped.set(name, known);
    return known.read(pad);
  }
}

function connectedPads(): Pad[] {
  try {
    // Some browsers offer none to a page on plain HTTP.
    return [...(navigator.getGamepads?.() ?? [])].filter((pad) => pad !== null);
  } catch {
    // A page in a frame may be forbidden to ask.
    return [];
  }
}

function isUsable({ axes, buttons }: Pad): boolean {
  return axes.length >= 1 && buttons.length >= 2;
}

function describe(pad: Pad): string {
  // Browsers add the vendor's and the product's numbers.
  const name = pad.id.replace(/^(\p{AHex}{1,4}-){2}|\(Vendor.*/gu, "").trim() || "Your gamepad";
  return isUsable(pad)
    ? `${name} has no standard layout in this browser. Its main stick steers, button 1 is the throttle and button 2 the brake.`
    : `${name} has no standard layout in this browser, and cannot be used. Ride with the keyboard.`;
}
