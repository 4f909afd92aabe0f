// Describes Carcassonne to the site.
import type { Game } from "../../catalogue/game";
import { scoreLine } from "../../catalogue/outcome";
import { Cover } from "./cover";

export default {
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
        { value: true, label: "On" },
        { value: false, label: "Off" },
      ],
    },
  ],
  sizes: [2, 3, 4, 5, 6],
  goal: ({ options }) =>
    `Have the most points when the last tile is laid. Your followers earn them on ${
      options.farms === "off"
        ? "cities, roads and cloisters"
        : "cities, roads, cloisters and fields"
    }.`,
  outcome: scoreLine,
  Cover,
  screen: async () => (await import("./table")).Table,
} satisfies Game;
