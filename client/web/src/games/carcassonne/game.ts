import { decidedBy } from "../../match/outcome";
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
  sizes: [2, 3, 4, 5, 6],
  outcome(info, own) {
    const ownFirst = [own, ...info.seats.filter(({ seat }) => seat !== own.seat)];
    return decidedBy(info, own) ?? ownFirst.map(({ score }) => score).join(" – ");
  },
  Cover,
  screen: async () => (await import("./table")).Table,
};
