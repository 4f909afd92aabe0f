// Draws the track and its riders on a canvas, with three.js.
import { MeshLambertMaterial, PerspectiveCamera, Scene, Vector3, WebGLRenderer } from "three";
import type { Seat } from "../../../generated/protocol";
import { clamp } from "../../../maths";
import type { Pose } from "../../../netcode/extrapolation";
import { seatColours } from "../../../widgets/seat";
import type { Moment } from "../situation";
import { TICK_S } from "../times";
import type { Track } from "../track";
import { ChaseCamera } from "./chase";
import { Dust } from "./dust";
import { Figure } from "./figure";
import { Gate } from "./gate";
import { Ground } from "./ground";
import { Land } from "./land";
import { noiseTile } from "./noise";
import { type Graphics, type Quality, QualityScaler } from "./quality";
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
/** The narrowest view from side to side, as width over height, to which a tall screen is held. */
const LEAST_ASPECT = 0.85;

export class NoWebGl extends Error {}

export interface Shot {
  moment: Moment | null;
  /** Whom the camera follows. */
  subject: Seat;
  /** The race time, negative before the start. */
  raceS: number;
}

export class World {
  private readonly renderer: WebGLRenderer;
  private readonly scaler: QualityScaler;
  private readonly scene = new Scene();
  private readonly camera = new PerspectiveCamera(60, 1, 0.3);
  private readonly sky = new Sky(this.scene);
  private readonly grain = noiseTile();
  private readonly props = new Scatter();
  private readonly grass = new Scatter();
  private readonly land: Land;
  private readonly ground: Ground;
  private readonly gate: Gate;
  private readonly dust: Dust;
  private readonly chase: ChaseCamera;
  private readonly figures: Figure[];
  private readonly trueBikes: TrueBikes;
  private subject: Seat | null = null;
  private tick = 0;

  /** Throws `NoWebGl` if the browser cannot draw it. */
  constructor(
    private readonly canvas: HTMLCanvasElement,
    { course, details }: Track,
    seats: number,
  ) {
    const feeble = !hasGpu();
    const context = canvas.getContext("webgl2", { alpha: false, antialias: !feeble });
    if (!context) throw new NoWebGl();
    this.renderer = new WebGLRenderer({ canvas, context });
    this.renderer.shadowMap.enabled = true;
    this.scaler = new QualityScaler(feeble);
    this.camera.up.set(0, 0, 1);

    const land = new Land(course, details);
    const paint = new MeshLambertMaterial({ vertexColors: true });
    plant(land, this.props);
    furnish(land, this.props);
    sow(land, this.grass);
    this.land = land;
    this.ground = new Ground(land, soil(land, this.grain));
    this.gate = new Gate(land, seats, paint);
    this.dust = new Dust(land.palette.dirt);
    this.chase = new ChaseCamera((x, y) => land.height(x, y));
    this.trueBikes = new TrueBikes(seats);
    this.figures = Array.from(
      { length: seats },
      (_, seat) => new Figure({ ...seatColours(seat), number: seat + 1 }, land),
    );
    this.scene.add(this.ground, this.props.finish(paint), this.grass.finish(paint));
    this.scene.add(signboards(land, paint), this.gate, this.dust, this.trueBikes, ...this.figures);
  }

  /** `frameMs` is the time since the last drawing. */
  draw(shot: Shot, frameMs: number, graphics: Graphics): void {
    if (graphics === "auto") this.scaler.drew(frameMs);
    const quality = this.scaler.quality(graphics);
    const { eye, target } = this.chase;
    // A paused replay moves on by nothing, though the camera may.
    const tick = shot.moment?.tick ?? this.tick;
    const riddenS = Math.abs(tick - this.tick) * TICK_S;
    this.tick = tick;
    this.fit(quality);
    this.aim(shot, frameMs / 1000, quality);
    this.sky.update(eye, target, quality.sightM, quality.finery);
    this.ground.update(eye, quality.sightM, quality.detail);
    this.props.showWithin(eye, quality.sightM * 0.85);
    this.grass.showWithin(eye, quality.finery ? GRASS_SIGHT_M : -Infinity);
    this.gate.update(shot.raceS);
    this.dust.advance(riddenS, this.canvas.height);
    this.placeFigures(shot, frameMs / 1000, riddenS, quality);
    this.trueBikes.update(shot.moment);
    this.renderer.render(this.scene, this.camera);
  }

  /** Where the air over a rider is in the picture, from 0 to 1 across and down, if it is in sight. */
  overhead({ position: [x, y, z] }: Pose): { x: number; y: number; distanceM: number } | null {
    const point = new Vector3(x, y, z + 2.15);
    const { eye } = this.chase;
    const hidden = [0.25, 0.5, 0.7, 0.85].some((share) => {
      const between = eye.clone().lerp(point, share);
      return between.z < this.land.height(between.x, between.y);
    });
    const distanceM = eye.distanceTo(point);
    point.project(this.camera);
    if (hidden || point.toArray().some((axis) => Math.abs(axis) > 1)) return null;
    return { x: (1 + point.x) / 2, y: (1 - point.y) / 2, distanceM };
  }

  /** Giving the context up frees all that the GPU holds for it. */
  dispose(): void {
    this.renderer.dispose();
    this.renderer.forceContextLoss();
  }

  private fit({ pixels, finery }: Quality): void {
    const { canvas, grain } = this;
    const [across, down] = [Math.max(canvas.clientWidth, 1), Math.max(canvas.clientHeight, 1)];
    const scale = Math.min(devicePixelRatio, Math.sqrt(pixels / (across * down)));
    const [width, height] = [Math.ceil(across * scale), Math.ceil(down * scale)];
    if (width !== canvas.width || height !== canvas.height)
      this.renderer.setSize(width, height, false);
    this.camera.aspect = across / down;
    const anisotropy = finery ? 8 : 1;
    if (grain.anisotropy !== anisotropy) Object.assign(grain, { anisotropy, needsUpdate: true });
  }

  private aim({ moment, subject }: Shot, seconds: number, { sightM }: Quality): void {
    const { camera, chase } = this;
    const pose = moment?.poses.get(subject);
    if (pose) {
      chase.follow(pose, subject === this.subject ? seconds : Infinity);
      this.subject = subject;
    } else if (this.subject === null) {
      const { along_m } = this.land.details.gate;
      chase.eye.copy(this.land.at(along_m - 9, 0)).z += 3.5;
      chase.target.copy(this.land.at(along_m + 8, 0));
    }
    camera.position.copy(chase.eye);
    camera.lookAt(chase.target);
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
      const distanceM = pose ? this.chase.eye.distanceTo(new Vector3(...pose.position)) : Infinity;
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

function hasGpu(): boolean {
  const probe = document
    .createElement("canvas")
    .getContext("webgl2", { failIfMajorPerformanceCaveat: true });
  const names = probe?.getExtension("WEBGL_debug_renderer_info");
  const name = names ? String(probe?.getParameter(names.UNMASKED_RENDERER_WEBGL)) : "";
  probe?.getExtension("WEBGL_lose_context")?.loseContext();
  return probe !== null && !/swiftshader|llvmpipe|software/i.test(name);
}
