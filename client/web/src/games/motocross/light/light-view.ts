// Draws the race with a few hundred flat shapes on a 2D canvas, which needs no graphics card.
import { minus, type Triple } from "../../../maths";
import { ChaseCamera } from "../chase";
import { PALETTES } from "../palette";
import { pixelSize, type Renderer, type Shot } from "../renderer";
import type { Track } from "../track";
import { paintBackdrop } from "./backdrop";
import { dirt } from "./dirt";
import { gate } from "./gate";
import { Ground } from "./ground";
import { markers } from "./markers";
import { Painter, type Shape } from "./painter";
import { rider } from "./rider";
import { paintTrueBikes } from "./true-bikes";

/** Higher than the 3D view's, since flat colours tell less of the ground ahead. */
const FRAMING = { behindM: 5.6, aboveM: 3.4, aheadM: 6 };
const MOST_PIXELS = 2_100_000;

export class LightView implements Renderer {
  private readonly painter: Painter;
  private readonly chase: ChaseCamera;
  private readonly ground: Ground;
  private readonly fixtures: Shape[];
  private readonly gate: Shape[];

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly track: Track,
    seats: number,
  ) {
    const pen = canvas.getContext("2d", { alpha: false });
    if (!pen) throw new Error("This browser cannot draw on a canvas.");
    const palette = PALETTES[track.details.theme] ?? PALETTES.meadow;
    this.painter = new Painter(pen);
    this.chase = new ChaseCamera(track, FRAMING, (x, y) => track.course.terrain.height(x, y));
    this.ground = new Ground(track, palette);
    this.fixtures = [...dirt(track, palette), ...markers(track)];
    this.gate = gate(track, seats);
  }

  draw(shot: Shot, frameMs: number): void {
    const { canvas, painter, chase } = this;
    const { moment, subject, raceS } = shot;
    const [width, height] = pixelSize(canvas, MOST_PIXELS);
    if (width !== canvas.width || height !== canvas.height)
      Object.assign(canvas, { width, height });
    chase.follow(shot, frameMs / 1000);
    painter.projection.aim(chase, [width, height]);
    painter.pen.lineJoin = "round";
    paintBackdrop(painter);
    this.ground.show(painter);
    painter.add(this.fixtures);
    if (raceS < 0) painter.add(this.gate);
    const { terrain } = this.track.course;
    const poses = [...(moment?.poses ?? [])];
    painter.add(poses.map(([seat, pose]) => rider(seat, pose, terrain, seat === subject)));
    painter.flush();
    if (moment) paintTrueBikes(painter, moment);
  }

  locate(point: Triple) {
    const { projection } = this.painter;
    const flat = projection.point(point);
    if (!flat || this.chase.hides(point)) return null;
    const [x, y] = [flat[0] / projection.width, flat[1] / projection.height];
    const distanceM = Math.hypot(...minus(point, projection.eye));
    return x < 0 || x > 1 || y < 0 || y > 1 ? null : { x, y, distanceM };
  }
}
