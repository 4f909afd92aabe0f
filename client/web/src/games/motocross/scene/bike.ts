// The 3D model of a bike. Its origin is on the ground, midway between the tyres.
import { Group, type Material, Mesh, TorusGeometry, Vector3 } from "three";
import { TAU, type Triple } from "../../../maths";
import { Model } from "./model";

const WHEELBASE_M = 1.48;
const TRAVEL_M = 0.3;
const WHEEL_M = 0.35;
const RAKE = 0.47;
/** From the top of the fork to the front axle, with no load. */
const FORK_M = 0.82;
const HEAD: Triple = [
  WHEELBASE_M / 2 - FORK_M * Math.sin(RAKE),
  0,
  WHEEL_M + FORK_M * Math.cos(RAKE),
];
const PIVOT: Triple = [-0.14, 0, 0.47];
const SWINGARM_M = 0.61;
/** The left grip, from the top of the fork. */
const GRIP: Triple = [-0.02, 0.36, 0.12];

const RUBBER = "#26221f";
const BLACK = "#1b1c1f";
const ALLOY = "#b9bec4";
const ENGINE = "#55595f";
const GOLD = "#c8983a";
const WHITE = "#f1f0ea";

export class Bike extends Group {
  /** All that the springs carry, placed as if they were fully out. */
  readonly chassis = new Group();
  private readonly steering: Mesh;
  private readonly sliders: Mesh;
  private readonly swingarm: Mesh;
  private readonly wheels: [Mesh, Mesh];

  constructor(colour: string, material: Material) {
    super();
    const part = (model: Model) => new Mesh(model.finish(), material);
    this.steering = part(steering(colour));
    this.sliders = part(sliders());
    this.swingarm = part(swingarm());
    this.wheels = [part(wheel(0.042)), part(wheel(0.062))];
    this.steering.position.set(...HEAD);
    this.steering.rotation.set(0, -RAKE, 0, "YZX");
    this.swingarm.position.set(...PIVOT);
    this.wheels[1].position.x = -SWINGARM_M;
    this.steering.add(this.sliders.add(this.wheels[0]));
    this.add(this.chassis.add(part(body(colour)), this.steering, this.swingarm));
    this.swingarm.add(this.wheels[1]);
  }

  /** Each compression is from 0 to 1. The wheels stay on the ground, and the chassis sinks. */
  compress(front: number, rear: number): void {
    const [frontM, rearM] = [front * TRAVEL_M * Math.cos(RAKE), rear * TRAVEL_M];
    this.chassis.position.z = -(frontM + rearM) / 2;
    this.chassis.rotation.y = (frontM - rearM) / WHEELBASE_M;
    this.sliders.position.z = front * TRAVEL_M - FORK_M;
    this.swingarm.rotation.y = Math.asin((WHEEL_M + rearM - PIVOT[2]) / SWINGARM_M);
  }

  /** Positive to the right. */
  steer(angle: number): void {
    this.steering.rotation.z = -angle;
  }

  roll(distanceM: number): void {
    for (const { rotation } of this.wheels) rotation.y = (rotation.y + distanceM / WHEEL_M) % TAU;
  }

  /** Where a grip is on the chassis. The left side is 1 and the right -1. */
  grip(side: number): Vector3 {
    const grip = new Vector3(GRIP[0], GRIP[1] * side, GRIP[2]);
    return grip.applyEuler(this.steering.rotation).add(this.steering.position);
  }
}

function body(colour: string): Model {
  return new Model()
    .slab(ENGINE, [-0.16, 0.36, 0.2, 0.34, 0.3, 0.48, 0.22, 0.76, 0.02, 0.76, -0.14, 0.58], 0.24)
    .slab(BLACK, [-0.62, 0.93, -0.6, 1, -0.1, 0.98, 0.2, 1.05, 0.26, 1, -0.05, 0.89], 0.17)
    .slab(BLACK, [0.02, 0.78, 0.3, 0.8, 0.34, 1.04, 0.2, 1.03, -0.4, 0.9, -0.2, 0.68], 0.2)
    .slab(colour, [-0.5, 0.9, -0.56, 0.99, -1.06, 1.09, -1.08, 1.06, -0.8, 0.97], 0.2)
    .rod("#c43a22", [-0.24, 0, 0.46], [-0.14, 0, 0.8], 0.04)
    .rod(ALLOY, [-0.48, -0.15, 0.78], [-0.9, -0.15, 0.91], 0.055)
    .rod(BLACK, [-0.9, -0.15, 0.91], [-0.96, -0.15, 0.93], 0.055, 0.03)
    .rod(GOLD, [0.28, -0.1, 0.6], [-0.48, -0.15, 0.78], 0.022)
    .mirrored((model, side) =>
      model
        .slab(colour, [-0.12, 0.9, 0.3, 1.02, 0.47, 0.92, 0.26, 0.68, 0.12, 0.8], 0.04, side * 0.13)
        .slab(WHITE, [-0.14, 0.88, -0.78, 0.98, -0.62, 0.8, -0.3, 0.68], 0.03, side * 0.115)
        .rod(ALLOY, [0.36, side * 0.04, 0.98], [-0.12, side * 0.13, 0.7], 0.03)
        .rod(ALLOY, [-0.12, side * 0.13, 0.7], [-0.13, side * 0.13, 0.38], 0.03)
        .box(ALLOY, [-0.1, side * 0.2, 0.4], [0.06, 0.12, 0.02]),
    );
}

/** What turns with the handlebar, along the fork from its top. */
function steering(colour: string): Model {
  return new Model()
    .slab(WHITE, [0.05, 0.06, 0.08, 0.04, 0.11, -0.17, 0.05, -0.17], 0.23)
    .slab(colour, [-0.2, -0.24, 0, -0.15, 0.2, -0.2, 0.5, -0.42, 0.18, -0.25, 0, -0.2], 0.15)
    .box(BLACK, [0, 0, -0.01], [0.07, 0.25, 0.04])
    .rod(colour, [0, -0.09, 0.12], [0, 0.09, 0.12], 0.028)
    .mirrored((model, side) =>
      model
        .rod(GOLD, [0, side * 0.095, 0.02], [0, side * 0.095, -0.48], 0.03)
        .rod(ALLOY, [0, side * 0.05, 0.04], [0, side * 0.18, 0.11], 0.014)
        .rod(BLACK, [0, side * 0.18, 0.11], [GRIP[0], side * 0.41, GRIP[2]], 0.016)
        .box(colour, [0.08, side * 0.34, 0.09], [0.02, 0.17, 0.07]),
    );
}

/** The lower fork, from the front axle. */
function sliders(): Model {
  return new Model().mirrored((model, side) =>
    model
      .rod(ALLOY, [0, side * 0.095, -0.02], [0, side * 0.095, 0.42], 0.022)
      .box(WHITE, [0.025, side * 0.1, 0.15], [0.03, 0.06, 0.28]),
  );
}

function swingarm(): Model {
  const arm = [0.02, 0.04, -0.25, 0.05, -0.66, 0.02, -0.66, -0.02, 0.02, -0.04];
  return new Model()
    .mirrored((model, side) => model.slab(ALLOY, arm, 0.04, side * 0.105))
    .rod(BLACK, [0, 0.075, 0.06], [-SWINGARM_M, 0.075, 0.11], 0.01);
}

function wheel(tyreM: number): Model {
  const ring = (radius: number, tube: number, sides: number) =>
    new TorusGeometry(radius, tube, sides, 18).rotateX(Math.PI / 2);
  const rimM = WHEEL_M - 2 * tyreM;
  const model = new Model()
    .add(RUBBER, ring(WHEEL_M - tyreM - 0.01, tyreM, 6))
    .add(ALLOY, ring(rimM - 0.01, 0.018, 4))
    .rod(ENGINE, [0, -0.07, 0], [0, 0.07, 0], 0.04)
    .rod(ALLOY, [0, 0.06, 0], [0, 0.068, 0], 0.11, 0.11, 12);
  for (let knob = 0; knob < 18; knob++) {
    const angle = (knob / 18) * TAU;
    const at = (radius: number, y = 0): Triple => [
      radius * Math.sin(angle),
      y,
      radius * Math.cos(angle),
    ];
    model.box("#4a3b2d", at(WHEEL_M - 0.018), [0.05, tyreM * (knob % 2 ? 2 : 1.2), 0.036], angle);
    if (knob % 2) model.rod(ALLOY, at(0.03), at(rimM), 0.005, 0.005, 3);
  }
  return model;
}
