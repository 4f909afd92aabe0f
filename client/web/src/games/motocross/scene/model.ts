// Joins painted solids into one geometry, for one draw call. x is forward, y left, z up.
import {
  BoxGeometry,
  BufferAttribute,
  type BufferGeometry,
  Color,
  type ColorRepresentation,
  CylinderGeometry,
  ExtrudeGeometry,
  Quaternion,
  Shape,
  SphereGeometry,
  Vector2,
  Vector3,
} from "three";
import { mergeGeometries, mergeVertices } from "three/addons/utils/BufferGeometryUtils.js";
import type { Triple } from "../../../maths";

type Paint = ColorRepresentation;

const CYLINDER_AXIS = new Vector3(0, 1, 0);

export class Model {
  private readonly parts: BufferGeometry[] = [];

  add(paint: Paint, solid: BufferGeometry): this {
    solid.deleteAttribute("uv");
    const part = solid.index ? solid : mergeVertices(solid);
    const { r, g, b } = new Color(paint);
    const colours = new Float32Array(part.getAttribute("position").count * 3);
    for (let at = 0; at < colours.length; at += 3) colours.set([r, g, b], at);
    this.parts.push(part.setAttribute("color", new BufferAttribute(colours, 3)));
    return this;
  }

  /** `tilt` lowers its front. */
  box(paint: Paint, centre: Triple, size: Triple, tilt = 0): this {
    return this.add(paint, new BoxGeometry(...size).rotateY(tilt).translate(...centre));
  }

  ball(paint: Paint, centre: Triple, radii: Triple, segments = 10): this {
    const sphere = new SphereGeometry(1, segments, Math.ceil(segments * 0.6)).rotateX(Math.PI / 2);
    return this.add(paint, sphere.scale(...radii).translate(...centre));
  }

  rod(paint: Paint, from: Triple, to: Triple, radius: number, endRadius = radius, sides = 7): this {
    const span = new Vector3(...to).sub(new Vector3(...from));
    const length = span.length();
    const solid = new CylinderGeometry(endRadius, radius, length, sides)
      .translate(0, length / 2, 0)
      .applyQuaternion(new Quaternion().setFromUnitVectors(CYLINDER_AXIS, span.normalize()));
    return this.add(paint, solid.translate(...from));
  }

  /** An outline seen from the side, as x and z by turns, made `width` thick about `y`. */
  slab(paint: Paint, outline: number[], width: number, y = 0): this {
    const corners = outline.flatMap((x, at) => (at % 2 ? [] : [new Vector2(x, outline[at + 1])]));
    const bevel = Math.min(width / 4, 0.02);
    const depth = width - 2 * bevel;
    const solid = new ExtrudeGeometry(new Shape(corners), {
      depth,
      bevelSegments: 1,
      bevelThickness: bevel,
      bevelSize: bevel,
      bevelOffset: -bevel,
    });
    return this.add(paint, solid.rotateX(Math.PI / 2).translate(0, y + depth / 2, 0));
  }

  /** Calls `add` for the left side, 1, and for the right, -1. */
  mirrored(add: (model: this, side: number) => void): this {
    add(this, 1);
    add(this, -1);
    return this;
  }

  finish(): BufferGeometry {
    return mergeGeometries(this.parts);
  }
}
