// The keys for walking and for orders.
import { HeldKeys } from "../../widgets/held-keys";
import { keyLabel } from "../../widgets/key-labels";

/** By their place on the keyboard, whatever its layout. */
const KEYS = {
  west: ["ArrowLeft", "KeyA"],
  east: ["ArrowRight", "KeyD"],
  north: ["ArrowUp", "KeyW"],
  south: ["ArrowDown", "KeyS"],
  shift: ["ShiftLeft", "ShiftRight"],
};

/** By their place too, or on some layout one of them would be a key for walking. */
export const ORDER_KEYS = {
  run: "KeyR",
  attack: "KeyF",
  wave: "KeyE",
  speak: "KeyE",
  drink: "KeyQ",
};

/** The letters for walking, as the player's keyboard has them. */
export function walkingLabel(): string {
  return keyLabel("KeyW", "KeyA", "KeyS", "KeyD");
}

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
