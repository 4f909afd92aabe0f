// Describes Carcassonne to the site.
import type { Game } from "../../catalogue/game";
import { scoreLine } from "../../catalogue/outcome";
import { Cover } from "./cover";
import { EXPANSIONS, HAND_NOTE, NEXT_TILE_NOTE, SETS } from "./sets";

export default {
  name: "carcassonne",
  title: "Carcassonne",
  tagline: "Lay tiles, and claim cities, roads, cloisters and fields.",
  options: [
    {
      key: "expansions",
      label: "Expansions",
      choices: EXPANSIONS.map((value) => ({
        value,
        label: SETS[value].title,
        note: SETS[value].summary,
      })),
      multiple: true,
      prominent: true,
    },
    {
      key: "hand",
      label: "Tiles in hand",
      choices: [
        { value: 1, label: "One" },
        { value: 3, label: "Three", note: HAND_NOTE },
      ],
      implied: 1,
    },
    {
      key: "next_tile",
      label: "Next tile",
      choices: [
        { value: false, label: "Hidden" },
        { value: true, label: "Seen early", note: NEXT_TILE_NOTE },
      ],
      implied: false,
      applies: ({ hand }) => hand !== 3,
    },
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
