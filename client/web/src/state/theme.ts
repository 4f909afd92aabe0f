// Switches between the light and the dark theme.
import { signal } from "@preact/signals";
import { Stored } from "./stored";

const choice = new Stored("theme");
const system = matchMedia("(prefers-color-scheme: dark)");

export const dark = signal(false);

function apply(): void {
  const chosen = choice.get();
  dark.value = chosen === null ? system.matches : chosen === "dark";
  document.documentElement.dataset.theme = dark.value ? "dark" : "light";
}

/** Follows the system until the player chooses. */
export function startTheme(): void {
  apply();
  system.addEventListener("change", apply);
  choice.watch(apply);
}

export function toggleTheme(): void {
  choice.set(dark.value ? "light" : "dark");
  apply();
}
