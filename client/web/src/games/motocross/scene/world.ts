// Draws the track and its riders on a canvas, with three.js.
import { MeshLambertMaterial, PerspectiveCamera, Scene, Vector3, WebGLRenderer } from "three";
import { clamp, type Triple } from "../../../maths";
import { seatColours } from "../../../widgets/seat";
import { ChaseCamera, LEAST_ASPECT } from "../chase";
import { fallBack, graphics } from "../graphics";
import { pixelSize, type Renderer, type Shot } from "../renderer";
import { TICK_S } from "../times";
import type { Track } from "../track";
import { hasGpu } from "../webgl";
import { Dust } from "./dust";
import { Figure } from "./figure";
import { Gate } from "./gate";
import { Ground } from "./ground";
import { Land } from "./land";
import { noiseTile } from "./noise-tile";
import { type Quality, QualityScaler } from "./quality";
import { Scatter } from "./scatter";
import { signboards } from "./signboards";
import { Sky } from "./sky";
import { soil } from "./soil";
import { furnish } from "./trackside";
import { TrueBikes } from "./true-bikes";
import { plant, sow } from "./vegetation";

const GRASS_SIGHT_M = 35;
const DUST_SIGHT_M = 70;
/** A rider this near the camera would fill the picture. */
const IN_THE_WAY_M = 3;
const FRAMING = { behindM: 4.3, aboveM: 2.35, aheadM: 5 };

const lost = () => fallBack("failed");

export class World implements Renderer {
  private readonly renderer: WebGLRenderer;
  private readonly scaler: QualityScaler;
  private readonly scene = new Scene();
  private readonly camera = new PerspectiveCamera(60, 1, 0.3);
  private readonly sky = new Sky(this.scene);
  private readonly grain = noiseTile();
  private readonly props = new Scatter();
  private readonly grass = new Scatter();
  private readonly ground: Ground;
  private readonly gate: Gate;
  private readonly dust: Dust;
  private readonly chase: ChaseCamera;
  private readonly figures: Figure[];
  private readonly trueBikes: TrueBikes;
  private tick = 0;

  /** Throws if the browser cannot draw it. */
  constructor(
    private readonly canvas: HTMLCanvasElement,
    track: Track,
    seats: number,
  ) {
    const feeble = !hasGpu();
    const context = canvas.getContext("webgl2", { alpha: false, antialias: !feeble });
    if (!context) throw new Error("The browser gave no WebGL 2 context.");
    canvas.addEventListener("webglcontextlost", lost);
    this.renderer = new WebGLRenderer({ canvas, context });
    this.renderer.shadowMap.enabled = true;
    this.scaler = new QualityScaler(feeble);
    this.camera.up.set(0, 0, 1);

    const land = new Land(track.course, track.details);
    const paint = new MeshLambertMaterial({ vertexColors: true });
    plant(land, this.props);
    furnish(land, this.props);
    sow(land, this.grass);
    this.ground = new Ground(land, soil(land, this.grain));
    this.gate = new Gate(land, seats, paint);
    this.dust = new Dust(land.palette.dirt);
    this.chase = new ChaseCamera(track, FRAMING, (x, y) => land.height(x, y));
    this.trueBikes = new TrueBikes(seats);
    this.figures = Array.from(
      { length: seats },
      (_, seat) => new Figure({ ...seatColours(seat), number: seat + 1 }, land),
    );
    this.scene.add(this.ground, this.props.finish(paint), this.grass.finish(paint));
    this.scene.add(signboards(land, paint), this.gate, this.dust, this.trueBikes, ...this.figures);
  }

  draw(shot: Shot, frameMs: number): void {
    const choice = graphics.peek();
    if (choice === "auto" || choice === "3d") this.scaler.drew(frameMs);
    if (choice === "auto" && this.scaler.exhausted) fallBack("slow");
    const quality = this.scaler.quality(choice);
    // A paused replay moves on by nothing, though the camera may.
    const tick = shot.moment?.tick ?? this.tick;
    const riddenS = Math.abs(tick - this.tick) * TICK_S;
    this.tick = tick;
    this.fit(quality);
    this.aim(shot, frameMs / 1000, quality);
    const eye = this.camera.position;
    this.sky.update(eye, new Vector3(...this.chase.target), quality.sightM, quality.finery);
    this.ground.update(eye, quality.sightM, quality.detail);
    this.props.showWithin(eye, quality.sightM * 0.85);
    this.grass.showWithin(eye, quality.finery ? GRASS_SIGHT_M : -Infinity);
    this.gate.update(shot.raceS);
    this.dust.advance(riddenS, this.canvas.height);
    this.placeFigures(shot, frameMs / 1000, riddenS, quality);
    this.trueBikes.update(shot.moment);
    this.renderer.render(this.scene, this.camera);
  }

  locate(at: Triple) {
    const point = new Vector3(...at);
    const distanceM = this.camera.position.distanceTo(point);
    point.project(this.camera);
    if (point.toArray().some((axis) => Math.abs(axis) > 1) || this.chase.hides(at)) return null;
    return { x: (1 + point.x) / 2, y: (1 - point.y) / 2, distanceM };
  }

  /** Giving the context up frees all that the GPU holds for it. */
  dispose(): void {
    this.canvas.removeEventListener("webglcontextlost", lost);
    this.renderer.dispose();
    this.renderer.forceContextLoss();
  }

  private fit({ pixels, finery }: Quality): void {
    const { canvas, grain } = this;
    const [width, height] = pixelSize(canvas, pixels);
    if (width !== canvas.width || height !== canvas.height)
      this.renderer.setSize(width, height, false);
    this.camera.aspect = width / height;
    const anisotropy = finery ? 8 : 1;
    if (grain.anisotropy !== anisotropy) Object.assign(grain, { anisotropy, needsUpdate: true });
  }

  private aim(shot: Shot, seconds: number, { sightM }: Quality): void {
    const { camera, chase } = this;
    chase.follow(shot, seconds);
    camera.position.set(...chase.eye);
    camera.lookAt(...chase.target);
    camera.fov = chase.fieldDegrees;
    camera.zoom = Math.min(camera.aspect / LEAST_ASPECT, 1);
    camera.far = sightM;
    camera.updateProjectionMatrix();
  }

  private placeFigures(
    { moment, subject }: Shot,
    frameS: number,
    riddenS: number,
    quality: Quality,
  ): void {
    this.figures.forEach((figure, seat) => {
      const pose = moment?.poses.get(seat);
      const distanceM = pose
        ? this.camera.position.distanceTo(new Vector3(...pose.position))
        : Infinity;
      figure.visible = distanceM < quality.sightM * 0.6;
      if (!pose || !figure.visible) return;
      const faint = seat !== subject && distanceM < IN_THE_WAY_M;
      figure.take(pose, frameS, riddenS, faint, quality.finery);
      if (figure.airborne || distanceM > DUST_SIGHT_M) return;
      const perSecond = clamp((figure.velocity.length() - 1.5) * 6, 0, 60) * quality.dust;
      this.dust.raise(figure.rearTyre, figure.velocity, Math.min(riddenS, 1), perSecond);
    });
  }
}
