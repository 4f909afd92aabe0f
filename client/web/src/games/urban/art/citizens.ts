// Draws the crowd. Thousands are drawn in a frame, so each is a dot or a sprite.
import { type Point, TAU } from "../../../maths";
import type { Figure } from "../../../netcode/crowd/scene";
import { createCanvas, type Pen, paint, pick, scatter } from "../../../widgets/canvas";
import type { Camera } from "../camera";
import { MOODS } from "../moods";

const COATS = [
  "#5b6478",
  "#7d6a5c",
  "#8a5a62",
  "#4f6f6a",
  "#9a8558",
  "#6f6288",
  "#48505c",
  "#a8a49c",
];
const HAIR = ["#2e2622", "#6b4a2e", "#d8b878", "#e0dcd4"];
const FACINGS = 16;
/** The calm wear their own coats, and the stirred the colour of their mood. */
const ROWS = [...COATS, ...MOODS.map(([, colour]) => colour)];
/** A sprite's side. A citizen is drawn twice as large as life, to be seen at all. */
const SPRITE_M = 1.9;
/** Below this many pixels for a metre, a citizen is a dot. */
const DOTS = 4.5;

export class Citizens {
  private atlas = createCanvas(1);
  private side = 0;

  /** The pen counts the canvas's own pixels, of which a CSS pixel has `density`. */
  draw(pen: Pen, camera: Camera, density: number, citizens: Figure[], isLight: boolean): void {
    const isDots = isLight || camera.scale < DOTS;
    const side = Math.round(
      density * (isDots ? Math.max(0.7 * camera.scale, 2) : SPRITE_M * camera.scale),
    );
    if (!isDots && side !== this.side) this.paint(side);
    let inked = -1;
    for (const { id, at, velocity, looks } of citizens) {
      const mood = looks[0];
      const [x, y] = camera.toScreen(at);
      const [left, top] = [x * density - side / 2, y * density - side / 2];
      if (isDots) {
        if (mood !== inked) [inked, pen.fillStyle] = [mood, MOODS[mood - 1]?.[1] ?? "#463f52"];
        pen.fillRect(Math.round(left), Math.round(top), side, side);
        continue;
      }
      const turns =
        velocity[0] || velocity[1] ? Math.atan2(-velocity[1], velocity[0]) / TAU : scatter(id);
      const column = Math.round((turns + 1) * FACINGS) % FACINGS;
      const row = mood > 0 ? COATS.length + mood - 1 : id % COATS.length;
      const sprite = [column * side, row * side, side, side] as const;
      pen.drawImage(this.atlas.canvas, ...sprite, left, top, side, side);
    }
  }

  private paint(side: number): void {
    [this.side, this.atlas] = [side, createCanvas(FACINGS * side, ROWS.length * side)];
    const [pen, scale] = [this.atlas, side / 1.5];
    const blob = (fill: string, [x, y]: Point, radii: Point, angle: number) => {
      pen.beginPath();
      pen.ellipse(x, y, ...radii, angle, 0, TAU);
      paint(pen, fill);
    };
    for (const [row, coat] of ROWS.entries()) {
      for (let column = 0; column < FACINGS; column++) {
        const angle = (column / FACINGS) * TAU;
        pen.setTransform(scale, 0, 0, scale, (column + 0.5) * side, (row + 0.5) * side);
        blob("#3a2a3040", [0.13, 0.17], [0.36, 0.5], angle);
        if (row >= COATS.length) blob(`${coat}70`, [0, 0], [0.72, 0.72], 0);
        blob(coat, [0, 0], [0.31, 0.5], angle);
        const head: Point = [0.07 * Math.cos(angle), 0.07 * Math.sin(angle)];
        blob(pick(HAIR, row + 1), head, [0.22, 0.22], 0);
      }
    }
  }
}
