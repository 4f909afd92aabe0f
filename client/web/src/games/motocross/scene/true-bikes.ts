// Draws the netcode: trails of true and reckoned positions, and each true bike's outline.
import {
  BoxGeometry,
  BufferAttribute,
  BufferGeometry,
  EdgesGeometry,
  Group,
  LineBasicMaterial,
  LineSegments,
  Points,
  PointsMaterial,
} from "three";
import { INKS, TRAIL, trueNow } from "../netcode";
import type { Moment, Reckoning } from "../situation";

/** The trails float, so that ruts do not hide them. */
const TRAIL_ABOVE_M = 0.25;

export class TrueBikes extends Group {
  private readonly outlines: LineSegments[];
  private readonly trails: { of: keyof typeof INKS; dots: Points }[];

  constructor(seats: number) {
    super();
    const box = new EdgesGeometry(new BoxGeometry(2.2, 0.7, 1.8).translate(0, 0, 0.9));
    const ink = new LineBasicMaterial({ color: INKS.truth, fog: false });
    this.outlines = Array.from({ length: seats }, () => new LineSegments(box, ink));
    this.trails = (["truth", "reckoned"] as const).map((of) => {
      const places = new BufferAttribute(new Float32Array(seats * TRAIL * 3), 3);
      const dots = new Points(
        new BufferGeometry().setAttribute("position", places),
        new PointsMaterial({ color: INKS[of], size: 0.14, fog: false }),
      );
      dots.frustumCulled = false;
      return { of, dots };
    });
    this.add(...this.outlines, ...this.trails.map(({ dots }) => dots));
  }

  update(moment: Moment | null): void {
    this.visible = !!moment?.netcode;
    if (!moment?.netcode) return;
    const { netcode, poses } = moment;
    this.outlines.forEach((outline, seat) => {
      const [report, drawn] = [netcode.get(seat)?.at(-1), poses.get(seat)];
      outline.visible = !!report && !!drawn;
      if (!report || !drawn) return;
      const { position, yaw, pitch, roll } = trueNow(report, drawn);
      outline.position.set(...position);
      outline.rotation.set(roll, -pitch, yaw, "ZYX");
    });
    this.lay([...netcode.values()].flat());
  }

  private lay(reports: Reckoning[]): void {
    for (const { of, dots } of this.trails) {
      const places = dots.geometry.getAttribute("position");
      reports.forEach((report, index) => {
        const [x, y, z] = report[of].position;
        places.setXYZ(index, x, y, z + TRAIL_ABOVE_M);
      });
      places.needsUpdate = true;
      dots.geometry.setDrawRange(0, reports.length);
    }
  }
}
