import type { Game } from "../game";
import { Cover } from "./cover";

export const carcassonne: Game = {
  name: "carcassonne",
  title: "Carcassonne",
  tagline: "Lay tiles, and claim cities, roads, cloisters and fields.",
  options: [
    {
      key: "farms",
      label: "Farms",
      choices: [
        { value: "modern", label: "Modern" },
        { value: "first-edition", label: "First edition" },
        { value: "off", label: "Off" },
      ],
    },
    {
      key: "aids",
      label: "Aids",
      choices: [
        { value: true, label: "Dead cells, tiles left" },
        { value: false, label: "Off" },
      ],
    },
  ],
  Cover,
  screen: async () => (await import("./table")).Table,
};
