// Stores the player's choice of graphics, and decides between the 3D view and the light view.
import { computed, signal } from "@preact/signals";
import { Stored } from "../../state/stored";
import { hasGpu, hasWebGl } from "./webgl";

/** `auto` is `3d` until that is slow. `3d` adapts its detail, and `low` and `high` fix it. */
const GRAPHICS = ["auto", "light", "3d", "low", "high"] as const;
export type Graphics = (typeof GRAPHICS)[number];

const REASONS = {
  missing: "this browser has no WebGL 2",
  software: "no graphics card is in use",
  slow: "3D was too slow here",
  failed: "3D stopped working",
};
export type Fallback = keyof typeof REASONS;

const stored = new Stored("graphics");
/** What went wrong with the 3D view. It holds until the player chooses again, or reloads. */
const failure = signal<Fallback | null>(null);

export const graphics = signal<Graphics>(GRAPHICS.find((it) => it === stored.get()) ?? "auto");

const fallback = computed((): Fallback | null => {
  if (graphics.value === "light") return null;
  if (failure.value) return failure.value;
  if (graphics.value === "auto" && hasGpu()) return null;
  if (!hasWebGl()) return "missing";
  return graphics.value === "auto" ? "software" : null;
});

export const isLight = computed(() => graphics.value === "light" || fallback.value !== null);

/** Why the light view is shown, unless the player chose it. */
export const fallbackNotice = computed(
  () => fallback.value && `Light view: ${REASONS[fallback.value]}`,
);

export function setGraphics(choice: Graphics): void {
  graphics.value = choice;
  failure.value = null;
  stored.set(choice);
}

export function fallBack(reason: Fallback): void {
  failure.value = reason;
}
