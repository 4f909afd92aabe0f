import { HeldKeys } from "../../widgets/held-keys";

/** By their place on the keyboard, whatever its layout. */
const KEYS = {
  west: ["ArrowLeft", "KeyA"],
  east: ["ArrowRight", "KeyD"],
  north: ["ArrowUp", "KeyW"],
  south: ["ArrowDown", "KeyS"],
  shift: ["ShiftLeft", "ShiftRight"],
};

/** The keys for walking. */
export class Keys extends HeldKeys<keyof typeof KEYS> {
  constructor() {
    super(KEYS);
  }

  get shift(): boolean {
    return this.on("shift") > 0;
  }

  /** Radians anticlockwise from east, or `null` if they point nowhere. */
  heading(): number | null {
    const [east, north] = [this.on("east") - this.on("west"), this.on("north") - this.on("south")];
    return east || north ? Math.atan2(north, east) : null;
  }
}
