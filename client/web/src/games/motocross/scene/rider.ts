// The 3D model of a rider: a jointed figure on a bike's chassis.
import { Group, type Material, Mesh, MeshBasicMaterial, PlaneGeometry, Vector3 } from "three";
import { mix } from "../../../maths";
import { letter, painted } from "./canvas";
import { Model } from "./model";

const SPINE_M = 0.5;
const ARM_M = 0.32;
const LEG_M = 0.44;
const UP = new Vector3(0, 0, 1);

const DARK = "#24262c";
const WHITE = "#f1f0ea";

export interface Kit {
  fill: string;
  ink: string;
  number: number;
}

export interface Stance {
  /** From -1, over the rear wheel, to 1, over the handlebar. */
  lean: number;
  /** From 0, seated, to 1, on the pegs. */
  standing: number;
  /** From -1, in a hard left turn, to 1, in a hard right one. */
  turn: number;
  /** From 0, holding on, to 1, flung up in a crash. */
  thrown: number;
}

/** Two bones of one length, whose joint bends towards a given side. */
class Limb {
  constructor(
    readonly upper: Mesh,
    readonly lower: Mesh,
    private readonly boneM: number,
  ) {}

  reach(root: Vector3, end: Vector3, bend: Vector3): void {
    const half = end.clone().sub(root).divideScalar(2).clampLength(0, this.boneM);
    const out = Math.sqrt(Math.max(this.boneM ** 2 - half.lengthSq(), 0));
    const joint = bend.projectOnPlane(half).setLength(out).add(root).add(half);
    aim(this.upper, root, joint);
    aim(this.lower, joint, end);
  }
}

function aim(bone: Mesh, from: Vector3, to: Vector3): void {
  bone.position.copy(from);
  bone.quaternion.setFromUnitVectors(UP, to.clone().sub(from).normalize());
}

export class Rider extends Group {
  private readonly torso: Mesh;
  private readonly head: Mesh;
  private readonly sides: { side: number; arm: Limb; leg: Limb; boot: Mesh }[];

  constructor(kit: Kit, material: Material) {
    super();
    const part = (model: Model) => {
      const mesh = new Mesh(model.finish(), material);
      this.add(mesh);
      return mesh;
    };
    const bone = (paint: string, length: number, from: number, to: number) =>
      new Model()
        .ball(paint, [0, 0, 0], [from, from, from], 7)
        .rod(paint, [0, 0, 0], [0, 0, length], from, to);
    this.torso = part(torso(kit)).add(bib(kit));
    this.head = part(helmet(kit));
    this.head.position.set(0.03, 0, SPINE_M + 0.15);
    this.torso.add(this.head);
    this.sides = [1, -1].map((side) => {
      const forearm = bone(WHITE, ARM_M, 0.052, 0.038);
      forearm.ball(DARK, [0, 0, ARM_M], [0.05, 0.05, 0.06], 7);
      const shin = bone(kit.fill, LEG_M, 0.075, 0.05);
      shin.rod(WHITE, [0, 0, 0.13], [0, 0, LEG_M], 0.075, 0.058);
      return {
        side,
        arm: new Limb(part(bone(kit.fill, ARM_M, 0.072, 0.052)), part(forearm), ARM_M),
        leg: new Limb(part(bone(DARK, LEG_M, 0.1, 0.072)), part(shin), LEG_M),
        boot: part(boot()),
      };
    });
  }

  take({ lean, standing, turn, thrown }: Stance, grip: (side: number) => Vector3): void {
    // A motocross rider sits on the outer edge of the seat, more upright than the bike.
    const hips = new Vector3(
      mix(-0.15, -0.27, standing) + lean * 0.19,
      turn * 0.07,
      mix(1.08, 1.27, standing) + thrown * 0.25,
    );
    const bow = mix(0.45, 0.85, standing) + Math.abs(lean) * 0.18 - thrown * 0.7;
    this.torso.position.copy(hips);
    this.torso.rotation.set(-turn * 0.22, bow, 0);
    this.torso.updateMatrix();
    this.head.rotation.set(-turn * 0.2, -bow * 0.85, -turn * 0.35);
    for (const { side, arm, leg, boot } of this.sides) {
      const onTorso = (y: number, z: number) =>
        new Vector3(0, y * side, z).applyMatrix4(this.torso.matrix);
      const shoulder = onTorso(0.2, SPINE_M - 0.05);
      const hand = grip(side).lerp(onTorso(0.6, SPINE_M + 0.35), thrown);
      arm.reach(shoulder, hand, new Vector3(-0.4, side, 0.15));
      // The inner leg is held out, ready to catch a slide.
      const out = Math.max(-turn * side, thrown, 0);
      const peg = new Vector3(-0.13, side * 0.21, 0.5);
      const ankle = peg.lerp(new Vector3(0.5, side * 0.42, 0.6), out);
      leg.reach(onTorso(0.1, 0), ankle, new Vector3(1, side * 0.25, 0.4));
      boot.position.copy(ankle);
      boot.rotation.y = -out * 0.9;
    }
  }
}

function torso({ fill }: Kit): Model {
  return new Model()
    .ball(DARK, [0, 0, 0.02], [0.14, 0.18, 0.14])
    .ball(fill, [0, 0, 0.22], [0.125, 0.175, 0.24])
    .ball(fill, [0, 0, 0.37], [0.135, 0.22, 0.17])
    .rod(DARK, [0, 0, SPINE_M - 0.02], [0.01, 0, SPINE_M + 0.06], 0.11, 0.07);
}

function helmet({ fill }: Kit): Model {
  return new Model()
    .ball(WHITE, [0, 0, 0], [0.145, 0.125, 0.135], 12)
    .ball(fill, [-0.005, 0, 0.012], [0.146, 0.075, 0.133], 12)
    .rod(DARK, [0, 0, -0.025], [0, 0, 0.02], 0.137, 0.137, 12)
    .box("#f0a22e", [0.115, 0, 0.005], [0.07, 0.16, 0.06])
    .slab(WHITE, [0.02, -0.04, 0.17, -0.04, 0.21, -0.11, 0.04, -0.13], 0.13)
    .box(fill, [0.16, 0, 0.095], [0.18, 0.17, 0.014], -0.2);
}

function boot(): Model {
  return new Model()
    .slab(WHITE, [-0.07, 0.03, 0.06, 0.03, 0.19, -0.04, 0.19, -0.07, -0.07, -0.07], 0.1)
    .box(DARK, [0.06, 0, -0.08], [0.27, 0.1, 0.025]);
}

/** The number on the rider's back. */
function bib({ ink, number }: Kit): Mesh {
  const map = painted(64, 64, (pen) => letter(pen, String(number), [30, 32], 60, ink));
  const plane = new PlaneGeometry(0.23, 0.23).rotateX(Math.PI / 2).rotateZ(-Math.PI / 2);
  const paint = new MeshBasicMaterial({ map, alphaTest: 0.5 });
  return new Mesh(plane.translate(-0.138, 0, 0.33), paint);
}
