// Stores the player's choice of graphics.
import { signal } from "@preact/signals";
import { Stored } from "../../state/stored";
import { GRAPHICS, type Graphics } from "./scene/quality";

const stored = new Stored("graphics");

export const graphics = signal<Graphics>(GRAPHICS.find((it) => it === stored.get()) ?? "auto");

export function setGraphics(choice: Graphics): void {
  graphics.value = choice;
  stored.set(choice);
}
