// The sky's dome, the haze and the light.
import {
  BackSide,
  Color,
  DirectionalLight,
  Fog,
  HemisphereLight,
  Mesh,
  MeshBasicMaterial,
  type Scene,
  SphereGeometry,
  Vector3,
} from "three";
import type { Pen } from "../../../widgets/canvas";
import { dice, noise } from "../noise";
import { painted } from "./canvas";

/** Towards the sun. */
export const SUN = new Vector3(-0.5, -0.58, 0.64).normalize();
export const SUNLIGHT = new Color(1.05, 0.94, 0.76);
export const SKYLIGHT = new Color(0.42, 0.48, 0.6);

const HAZE = "#cfdde6";
const WIDTH = 2048;
const HEIGHT = 512;
/** The dome reaches this far below the horizon, in radians. */
const DIP = 0.3;
const HORIZON = (HEIGHT * (Math.PI / 2)) / (Math.PI / 2 + DIP);
/** Half the side of the square in which bikes cast true shadows. */
const SHADOWS_M = 16;

export class Sky {
  private readonly sun = new DirectionalLight(SUNLIGHT, Math.PI);
  private readonly fog = new Fog(HAZE);
  private readonly dome = new Mesh(
    new SphereGeometry(1, 32, 12, 0, 2 * Math.PI, 0, Math.PI / 2 + DIP).rotateX(Math.PI / 2),
    new MeshBasicMaterial({ map: painted(WIDTH, HEIGHT, paint), side: BackSide, fog: false }),
  );

  constructor(scene: Scene) {
    const daylight = new HemisphereLight(SKYLIGHT, "#8a7860", Math.PI * 1.25);
    daylight.position.set(0, 0, 1);
    const [near, far] = [-SHADOWS_M, SHADOWS_M];
    Object.assign(this.sun.shadow.camera, { left: near, right: far, bottom: near, top: far });
    Object.assign(this.sun.shadow.camera, { near: 1, far: 90 });
    this.sun.shadow.mapSize.setScalar(1024);
    // Drawn last, it costs nothing where the land hides it.
    this.dome.renderOrder = 1;
    scene.fog = this.fog;
    scene.background = this.fog.color;
    scene.add(this.dome, daylight, this.sun, this.sun.target);
  }

  update(eye: Vector3, subject: Vector3, sightM: number, shadows: boolean): void {
    this.dome.position.copy(eye);
    this.dome.scale.setScalar(sightM * 0.98);
    this.fog.near = sightM * 0.08;
    this.fog.far = sightM * 0.98;
    this.sun.castShadow = shadows;
    this.sun.target.position.copy(subject);
    this.sun.position.copy(subject).addScaledVector(SUN, 40);
  }
}

function paint(pen: Pen): void {
  const blue = pen.createLinearGradient(0, 0, 0, HORIZON);
  blue.addColorStop(0, "#2b62b8");
  blue.addColorStop(0.6, "#4f8fd8");
  blue.addColorStop(0.85, "#93bfe8");
  blue.addColorStop(1, HAZE);
  pen.fillStyle = blue;
  pen.fillRect(0, 0, WIDTH, HEIGHT);
  paintClouds(pen);
  paintRidge(pen, 14, 62, "#93aecb");
  paintRidge(pen, 22, 38, "#8ba7b4");
}

function paintClouds(pen: Pen): void {
  const roll = dice(1);
  for (let cloud = 0; cloud < 34; cloud++) {
    const [x, rise] = [roll(0, WIDTH), roll(45, 190)];
    const span = roll(0.25, 0.6) * rise;
    for (let puff = 0; puff < 26; puff++) {
      const along = roll(-1, 1);
      const radius = span * roll(0.12, 0.3) * (1.15 - Math.abs(along));
      const y = HORIZON - rise - radius * roll(0, 0.7);
      // A second time, for the clouds that cross the seam.
      for (const centre of [x, x - Math.sign(x - WIDTH / 2) * WIDTH]) {
        pen.setTransform(radius * 1.7, 0, 0, radius * 0.8, centre + along * span, y);
        const white = pen.createRadialGradient(0, 0, 0.2, 0, 0, 1);
        white.addColorStop(0, "#ffffff90");
        white.addColorStop(1, "#ffffff00");
        pen.fillStyle = white;
        pen.fillRect(-1, -1, 2, 2);
      }
    }
  }
  pen.resetTransform();
}

function paintRidge(pen: Pen, peaks: number, height: number, colour: string): void {
  const fade = pen.createLinearGradient(0, HORIZON - height, 0, HORIZON);
  fade.addColorStop(0.3, colour);
  fade.addColorStop(1, HAZE);
  pen.fillStyle = fade;
  pen.beginPath();
  pen.moveTo(0, HEIGHT);
  for (let x = 0; x <= WIDTH; x += 2) {
    const layer = (times: number) => noise((x / WIDTH) * peaks * times, 3, peaks * times) / times;
    pen.lineTo(x, HORIZON - height * 0.65 * (layer(1) + layer(3) + layer(9)));
  }
  pen.lineTo(WIDTH, HEIGHT);
  pen.fill();
}
