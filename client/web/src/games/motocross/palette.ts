// The colours and the vegetation of each track theme.
import type { Theme } from "../../generated/motocross";

export interface Palette {
  /** Off the track, where it is lush and where it is dry. */
  turf: [string, string];
  /** On the track, where it is damp and where it is dry. */
  dirt: [string, string];
  rock: string;
  leaves: string;
  /** What grows, by how often it is listed. */
  growth: ("broadleaf" | "conifer" | "cactus" | "bush" | "boulder")[];
  /** The share of the land that it covers, roughly. */
  cover: number;
  /** The height of the hills beyond the terrain. */
  hillsM: number;
}

export const PALETTES: Record<Theme, Palette> = {
  meadow: {
    turf: ["#4c7a2c", "#95a545"],
    dirt: ["#5e3d24", "#a87a4e"],
    rock: "#857a68",
    leaves: "#4f8434",
    growth: ["broadleaf", "broadleaf", "broadleaf", "conifer", "bush", "bush"],
    cover: 0.3,
    hillsM: 34,
  },
  desert: {
    turf: ["#c2a06a", "#e0c590"],
    dirt: ["#7d4426", "#bd7c4a"],
    rock: "#a85a3a",
    leaves: "#74854a",
    growth: ["cactus", "bush", "bush", "boulder", "boulder"],
    cover: 0.3,
    hillsM: 48,
  },
  forest: {
    turf: ["#35582a", "#6c8438"],
    dirt: ["#46311f", "#87653f"],
    rock: "#72736e",
    leaves: "#2f6238",
    growth: ["conifer", "conifer", "conifer", "conifer", "broadleaf", "bush", "boulder"],
    cover: 0.62,
    hillsM: 52,
  },
};
