// Describes Motocross to the site.
import { type Game, titled } from "../../catalogue/game";
import { TRACKS } from "../../generated/motocross";
import { formatClock, formatTime } from "../../widgets/format";
import { Cover } from "./cover";
import { goal } from "./goal";

const BUILT_IN = TRACKS.map(titled);

/** What the `track` option is called: a built-in name, a seed or an upload's label. */
export function trackTitle(track: unknown): string {
  const named = BUILT_IN.find(({ value }) => value === track);
  return named?.label ?? (/^\d+$/.test(String(track)) ? `Seed ${track}` : String(track));
}

export default {
  name: "motocross",
  title: "Motocross",
  tagline: "Race a 450 over berms, jumps and whoops.",
  options: [
    { key: "track", label: "Track", choices: BUILT_IN, numbered: "Seed", prominent: true },
    {
      key: "laps",
      label: "Laps",
      choices: [1, 2, 3, 5, 10].map((value) => ({ value, label: String(value) })),
    },
  ],
  grounds: {
    option: "track",
    noun: "track",
    files: /\.(track|tiff?|asc|hgt|xyz|png|gpx|tcx|km[lz]|geojson|csv)(\.gz|\.zip)?$/i,
  },
  sizes: [1, 2, 3, 4, 6, 8, 12, 16],
  crowd: 6,
  goal({ options: { laps, time_limit_s: limitS }, size }) {
    const limit = limitS ? ` The time limit is ${formatClock(Number(limitS) * 1000)}.` : "";
    return `${goal(Number(laps), size)} A crash or a short cut costs time.${limit}`;
  },
  // A score is minus the race time, and only a rider who finished has one.
  outcome: (_, { score, retired }) =>
    score === null ? (retired ?? "did not finish") : formatTime(-score),
  records: { title: "Best laps", board: ({ track }) => trackTitle(track) },
  Cover,
  screen: async () => (await import("./screen")).RaceScreen,
} satisfies Game;
