// What stands on a tile: plants, buildings and marks. They stay upright when the tile turns.
import type { Goods } from "../../../generated/carcassonne";
import { TAU } from "../../../maths";
import type { Landmark } from "./outline";

/** The attributes of one SVG path. */
export interface Layer {
  d: string;
  fill: string;
  stroke?: string;
  "stroke-width"?: number;
  "stroke-dasharray"?: string;
}

/** Something that stands at many positions. Its paths are relative to each. */
export type Figure = Layer[];

export const INK = "#5b4632";
const PLASTER = "#fbf1dc";
const ROOF = "#c4552f";
const SLATE = "#55688a";
const STONE = "#d9d0bf";
export const WATER = "#5aa9dc";
export const BANK = "#3d7fa8";
const RIPPLE = "#cfeaf9";
export const INN_RED = "#d2342a";

export const filled = (d: string, fill: string): Layer => ({ d, fill });
const inked = (d: string, fill: string): Layer => ({ d, fill, stroke: INK, "stroke-width": 0.7 });
export const stroked = (d: string, stroke: string, width: number): Layer => ({
  d,
  fill: "none",
  stroke,
  "stroke-width": width,
});
const disc = (dx: number, dy: number, r: number) =>
  `m${dx - r} ${dy}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0z`;

export const TUFT: Figure = [stroked("m-3 0l1 2.5m2-4v4m3-2.5l-1 2.5", "#7fa650", 1)];
export const WAVE: Figure = [stroked("m-3.6 0q1.8-2.2 3.6 0t3.6 0", RIPPLE, 1.2)];
export const TREE: Figure = [
  filled("m-4 6.5a5 1.8 0 1 0 10 0a5 1.8 0 1 0-10 0z", "#86ab55"),
  stroked("m0 2v4.5", INK, 1.6),
  filled(disc(0, -1.5, 5.2), "#4f8440"),
  filled(disc(-1.3, -2.8, 2.8), "#669c4e"),
];
export const HOUSE: Figure = [
  inked("m-5.5-.5h11v6h-11z", PLASTER),
  inked("m-7-.5l2.5-5h9l2.5 5z", ROOF),
  filled("m-1 2h2.4v3.5h-2.4z", INK),
];
export const TALL_HOUSE: Figure = [
  inked("m-4-2h8v8.5h-8z", "#f3e2bf"),
  inked("m-5.5-1.5l5.5-6l5.5 6z", "#a9452a"),
  filled("m-1 1h2v2.6h-2z", INK),
];
export const TOWER: Figure = [
  inked("m-4.5 5v-11h2.2v2h1.3v-2h2v2h1.3v-2h2.2v11z", STONE),
  filled("m-.8-1.5h1.6v3.5h-1.6z", INK),
];
export const GATE: Figure = [
  inked("m-9 6v-14h3.5v2.5h3.7v-2.5h3.6v2.5h3.7v-2.5h3.5v14z", STONE),
  filled("m-3.5 6v-5a3.5 3.5 0 0 1 7 0v5z", INK),
];
export const PENNANT: Figure = [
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

const CATHEDRAL: Figure = [
  { ...stroked(disc(0, 0, 25), "#b48d52", 1.5), fill: "#f1dcae" },
  inked("m-9-4l9-10l9 10v22h-18z", "#f7f3ea"),
  inked("m-18-10h9v28h-9zm27 0h9v28h-9z", "#e4ded2"),
  inked("m-19.5-10l6-18l6 18zm27 0l6-18l6 18z", "#4b3f8f"),
  stroked("m0-14v-8m-2.6 2.8h5.2", INK, 1.3),
  inked(disc(0, -1, 4.6), "#4b3f8f"),
  filled(disc(0, -1, 2), "#ffd75e"),
  filled("m-4 18v-6q0-4 4-6q4 2 4 6v6z", INK),
  filled("m-15 1v-5l1.5-2l1.5 2v5zm0 11v-5l1.5-2l1.5 2v5z", SLATE),
  filled("m12 1v-5l1.5-2l1.5 2v5zm0 11v-5l1.5-2l1.5 2v5z", SLATE),
];
/** `count` discs of radius `r` on a circle about the figure's position. */
const ring = (count: number, reach: number, r: number, fill: string): Figure =>
  Array.from({ length: count }, (_, i) => (i * TAU) / count).map((angle) =>
    filled(disc(reach * Math.sin(angle), -reach * Math.cos(angle), r), fill),
  );
const GARDEN: Figure = [
  ...ring(14, 11, 3, "#2f6b35"),
  filled(disc(0, 0, 11), "#2f6b35"),
  ...ring(6, 6.7, 3.7, "#ffd9ea"),
  ...ring(6, 6.7, 2.9, "#e8468f"),
  ...ring(6, 6.7, 1.1, "#ffd75e"),
  { ...stroked(disc(0, 0, 2.6), PLASTER, 1.2), fill: WATER },
];
const INN: Figure = [
  inked("m-10-2h20v12h-20z", "#fffaf0"),
  stroked("m-10 3.5h20m-15-5.5v12m10-12v12", INK, 0.9),
  inked("m5-13h3v5h-3z", STONE),
  inked("m-12.5-2l4-9h17l4 9z", INN_RED),
  filled("m-2.2 10v-4a2.2 2.2 0 0 1 4.4 0v4z", INK),
  // A mug on the roof.
  filled("m-3-9.3h5v6h-5z", "#ffd75e"),
  stroked("m2-8h2.2v3h-2.2", "#ffd75e", 1),
];
const FARMHOUSE: Figure = [
  { ...stroked(disc(0, 1, 9), "#8f7a55", 1.2), fill: "#e6d5ac" },
  inked("m-6-1h12v7h-12z", PLASTER),
  inked("m-8-1l3-6h10l3 6z", "#c9a144"),
  filled("m-1.2 2h2.4v4h-2.4z", INK),
];
const SPRING: Figure = [
  inked("m-16 1l3-10l6-3l4-6l8 2l3 6l5 3l-2 6z", "#a9a59b"),
  filled("m-7-12l4-6l3 8zm-6 3l3 8l-6 2z", "#cfccc3"),
  filled("m-4-4v-4a4 4 0 0 1 8 0v4z", "#33454f"),
  stroked("m0-8v9", RIPPLE, 3.6),
  stroked("m-6 2q6 5 12 0", RIPPLE, 1.2),
];
const LAKE: Figure = [
  stroked("m-14 9q2.5-2.5 5 0t5 0m8 5q2.5-2.5 5 0t5 0m-26-22q2.5-2.5 5 0", RIPPLE, 1.2),
  inked("m-3 1h16l-3.5 4.5h-9z", "#8a5a33"),
  inked("m4-1v-13l8 13z", PLASTER),
];

export const LANDMARKS: Record<Landmark, Figure> = {
  crossing: CROSSING,
  cloister: CLOISTER,
  cathedral: CATHEDRAL,
  garden: GARDEN,
  inn: INN,
  farmhouse: FARMHOUSE,
  spring: SPRING,
  lake: LAKE,
};

const token = (fill: string): Layer => ({ ...stroked(disc(0, 0, 9.5), "#fff", 1.6), fill });

/** A goblet, an ear and a tunic, so that they differ in more than colour. */
export const GOODS_MARKS: Record<Goods, Figure> = {
  wine: [
    token("#86204f"),
    filled("m-4.5-6h9q0 6.3-3.6 7.3v3.2l2.8 1.7h-7.4l2.8-1.7v-3.2q-3.6-1-3.6-7.3z", "#fff"),
  ],
  grain: [
    token("#f6c61f"),
    stroked("m0 7.5v-10", "#5b3a12", 1.2),
    filled("m0-8q2.6 3 0 5.6q-2.6-2.6 0-5.6z", "#5b3a12"),
    ...[0.6, 4.8].map((y) =>
      filled(`m0 ${y}q4.6-.4 4.8-4.6q-4.4.4-4.8 4.6q-.4-4.2-4.8-4.6q.2 4.2 4.8 4.6z`, "#5b3a12"),
    ),
  ],
  cloth: [
    token("#0d7a78"),
    filled(
      "m-2.2-5.6q2.2 2.4 4.4 0l5 2.6l-1.7 3.2l-2-.9l.9 6.7h-8.8l.9-6.7l-2 .9l-1.7-3.2z",
      "#fff",
    ),
    stroked("m-3.8 1.6h7.6", "#0d7a78", 1),
  ],
};
