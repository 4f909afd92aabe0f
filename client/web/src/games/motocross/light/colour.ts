// Mixes colours, and fades them into the distance.
import { clamp, minus, plus, smoothstep, type Triple, triple } from "../../../maths";

/** How far the light view sees. All has faded into the haze by then. */
export const SIGHT_M = 140;
const CLEAR_M = 35;
const FADES = 24;

export const HAZE = rgb("#a9bfb9");

/** From `#rrggbb`. */
export function rgb(hex: string): Triple {
  return triple((part) => Number.parseInt(hex.slice(1 + 2 * part, 3 + 2 * part), 16));
}

export function blend(from: Triple, to: Triple, share: number): Triple {
  return plus(from, minus(to, from), clamp(share, 0, 1));
}

export function css(colour: Triple): string {
  return `rgb(${colour.map(Math.round).join(" ")})`;
}

/** A colour at any distance. It keeps the texts, so that a frame makes none. */
export class Tint {
  private readonly colour: Triple;
  private readonly faded: string[] = [];

  constructor(colour: Triple | string, light = 1) {
    const plain = typeof colour === "string" ? rgb(colour) : colour;
    this.colour = triple((part) => Math.min(plain[part] * light, 255));
  }

  at(distanceM: number): string {
    const fade = Math.round(smoothstep(distanceM, CLEAR_M, SIGHT_M) * FADES);
    this.faded[fade] ??= css(blend(this.colour, HAZE, fade / FADES));
    return this.faded[fade];
  }
}
