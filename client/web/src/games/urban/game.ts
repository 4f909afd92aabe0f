// Describes Urban agents to the site.
import { type Game, titled } from "../../catalogue/game";
import { decidedBy } from "../../catalogue/outcome";
import { type Syntax, TOWNS } from "../../generated/urban";
import { fetchAnalysis } from "../../net/api";
import { count } from "../../widgets/format";
import { Cover } from "./cover";
import { goalOf } from "./goal";
import { StartButtons } from "./start-buttons";

export default {
  name: "urban",
  title: "Urban agents",
  tagline: "Lead a squad across a crowded city, sway its crowd, or roam it with everyone else.",
  options: [
    { key: "map", label: "Town", choices: TOWNS.map(titled), numbered: "Seed", prominent: true },
    { key: "scenario", label: "Scenario", choices: ["escort", "roam", "protest"].map(titled) },
  ],
  grounds: { option: "map", noun: "town", files: /\.(map|osm|pbf)(\.gz|\.bz2)?$/i },
  sizes: [2, 3, 6],
  isOpen: ({ scenario }) => scenario === "roam",
  goal: goalOf,
  outcome: (info, own) => decidedBy(info, own) ?? count(own.score ?? 0, "point"),
  maps: {
    title: ({ map }) => (/^\d+$/.test(String(map)) ? `Seed ${map}` : titled(String(map)).label),
    async draw(scenery) {
      const [{ City }, { Tiles }] = await Promise.all([import("./city"), import("./art/tiles")]);
      const city = await City.read(scenery);
      return { picture: new Tiles(city).overview, extentM: city.extentM };
    },
    axial: (scenery) => fetchAnalysis<Syntax>("urban", scenery),
  },
  StartButtons,
  Cover,
  screen: async () => (await import("./screen")).CityScreen,
} satisfies Game;
