// A tile as a short list of paths. The ground turns with the tile, and what stands on it does not.
import type { Tile } from "../../../generated/carcassonne";
import { distance } from "../../../maths";
import { along, CENTRE, type Curve, turn, turnCurve, type Xy } from "./geometry";
import { cityPath, course, hasCrossing, hasGate, walls } from "./outline";
import { survey } from "./survey";

/** The attributes of one SVG path. */
interface Layer {
  d: string;
  fill: string;
  stroke?: string;
  "stroke-width"?: number;
  "stroke-dasharray"?: string;
}

/** Something that stands at many positions. Its paths are relative to each. */
type Figure = Layer[];

const INK = "#5b4632";
const PLASTER = "#fbf1dc";
const ROOF = "#c4552f";
const SLATE = "#55688a";

const filled = (d: string, fill: string): Layer => ({ d, fill });
const inked = (d: string, fill: string): Layer => ({ d, fill, stroke: INK, "stroke-width": 0.7 });
const stroked = (d: string, stroke: string, width: number): Layer => ({
  d,
  fill: "none",
  stroke,
  "stroke-width": width,
});
const disc = (dx: number, dy: number, r: number) =>
  `m${dx - r} ${dy}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0z`;

const TUFT: Figure = [stroked("m-3 0l1 2.5m2-4v4m3-2.5l-1 2.5", "#7fa650", 1)];
const TREE: Figure = [
  filled("m-4 6.5a5 1.8 0 1 0 10 0a5 1.8 0 1 0-10 0z", "#86ab55"),
  stroked("m0 2v4.5", INK, 1.6),
  filled(disc(0, -1.5, 5.2), "#4f8440"),
  filled(disc(-1.3, -2.8, 2.8), "#669c4e"),
];
const HOUSE: Figure = [
  inked("m-5.5-.5h11v6h-11z", PLASTER),
  inked("m-7-.5l2.5-5h9l2.5 5z", ROOF),
  filled("m-1 2h2.4v3.5h-2.4z", INK),
];
const TALL_HOUSE: Figure = [
  inked("m-4-2h8v8.5h-8z", "#f3e2bf"),
  inked("m-5.5-1.5l5.5-6l5.5 6z", "#a9452a"),
  filled("m-1 1h2v2.6h-2z", INK),
];
const TOWER: Figure = [
  inked("m-4.5 5v-11h2.2v2h1.3v-2h2v2h1.3v-2h2.2v11z", "#d9d0bf"),
  filled("m-.8-1.5h1.6v3.5h-1.6z", INK),
];
const GATE: Figure = [
  inked("m-9 6v-14h3.5v2.5h3.7v-2.5h3.6v2.5h3.7v-2.5h3.5v14z", "#d9d0bf"),
  filled("m-3.5 6v-5a3.5 3.5 0 0 1 7 0v5z", INK),
];
const PENNANT: Figure = [
  { ...stroked("m-7.5-8.5h15v9q0 6-7.5 9q-7.5-3-7.5-9z", "#fff", 1.6), fill: "#24559c" },
  filled("m0-5.5l4 5.5l-4 5.5l-4-5.5z", "#ffd75e"),
];
const CROSSING: Figure = [
  { ...stroked(disc(0, 0, 11.5), "#8f7a55", 1.2), fill: "#e6d5ac" },
  inked(disc(0, 0, 6), "#b9ae9b"),
  filled(disc(0, 0, 3.6), "#5b9bc4"),
];
const CLOISTER: Figure = [
  { ...stroked(disc(0, 0, 26), "#5f9147", 2.5), fill: "#c9dc94" },
  inked("m-7 0h25v14h-25z", PLASTER),
  inked("m-7-9h22l5 9h-27z", ROOF),
  inked("m-18-8h13v22h-13z", "#f3e2bf"),
  inked("m-20-8l8.5-14l8.5 14z", SLATE),
  stroked("m-11.5-22v-6m-2.2 2.2h4.4", INK, 1.1),
  filled("m-14 14v-6a2.5 2.5 0 0 1 5 0v6z", INK),
  filled(disc(-11.5, -2.5, 1.8), INK),
  { ...stroked("m0 6.5h15", SLATE, 5), "stroke-dasharray": "2.4 3.4" },
];

const paintings = new Map<string, Layer[]>();

export function painting(tile: Tile, rot: number): Layer[] {
  const key = `${tile}${rot}`;
  const layers = paintings.get(key) ?? paint(tile, rot).filter((layer) => layer.d !== "");
  paintings.set(key, layers);
  return layers;
}

function paint(tile: Tile, rot: number): Layer[] {
  const { spec, houses, trees, tufts, pennants } = survey(tile);
  const trace = (curves: Curve[]) =>
    curves
      .map((curve) => turnCurve(curve, rot))
      .map(([start, ...rest]) => `M${start}C${rest.join(" ")}`)
      .join("");
  const stamp = (figure: Figure, places: Xy[]) =>
    figure.map((it) => ({ ...it, d: places.map((at) => `M${turn(at, rot)}${it.d}`).join("") }));

  const roads = spec.roads.map((road) => course(spec, road));
  const ramparts = spec.cities.flatMap(walls);
  const gates = hasGate(spec) ? roads.map((road) => road[3]) : [];
  const towers = hasGate(spec) ? [] : ramparts.map((wall) => along(wall, 0.5));
  const homes = houses.filter((at) => [...gates, ...towers].every((it) => distance(at, it) > 14));
  const [wide, tall] = [0, 1].map((parity) => homes.filter((_, i) => i % 2 === parity));
  return [
    filled("M0 0h100v100h-100z", "#a3c46c"),
    ...stamp(TUFT, tufts),
    stroked(trace(roads), "#8f7a55", 9.5),
    stroked(trace(roads), "#f8efd6", 7),
    ...stamp(TREE, trees),
    filled(spec.cities.map((city) => cityPath(city, rot)).join(""), "#e0b679"),
    stroked(trace(ramparts), INK, 5.4),
    stroked(trace(ramparts), "#cfc5b2", 4),
    { ...stroked(trace(ramparts), "#9a8d78", 1.8), "stroke-dasharray": "2.5 2.5" },
    ...stamp(HOUSE, wide ?? []),
    ...stamp(TALL_HOUSE, tall ?? []),
    ...stamp(TOWER, towers),
    ...stamp(GATE, gates),
    ...stamp(PENNANT, pennants),
    ...stamp(CROSSING, hasCrossing(spec) ? [CENTRE] : []),
    ...stamp(CLOISTER, spec.cloister ? [CENTRE] : []),
    stroked("M0 0h100v100h-100z", "#3c321e40", 1),
  ];
}
