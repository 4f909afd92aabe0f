// The banners, the finish arch and the finish line.
import {
  Group,
  type Material,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  PlaneGeometry,
  type Vector3,
} from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import type { Pen } from "../../../widgets/canvas";
import { letter, painted } from "./canvas";
import type { Land } from "./land";
import { Model } from "./model";

const BANNERS_APART_M = 47;
const BANNER_M = 5;
const ARCH_M = 6.2;
const INK = "#1d1e22";
const PAPER = "#f4f2ec";

export function signboards(land: Land, paint: Material): Group {
  const designs = [
    ["BASTIDE", "#b5482a", PAPER],
    [land.details.name.toUpperCase(), INK, "#ffd21f"],
    ["FULL THROTTLE", PAPER, "#175a9e"],
  ] as const;
  const rows = designs.map(([text, ground, ink], index) => {
    const map = painted(512, 112, (pen) => {
      pen.fillStyle = ground;
      pen.fillRect(0, 0, 512, 112);
      letter(pen, text, [256, 54], 76, ink);
      pen.fillRect(0, 102, 512, 4);
    });
    const sheets = [];
    const apartM = BANNERS_APART_M * designs.length;
    const firstM = index * BANNERS_APART_M + 16;
    for (let alongM = firstM; alongM < land.course.lengthM; alongM += apartM) {
      sheets.push(...banners(land, alongM));
    }
    return sheets.length > 0
      ? [new Mesh(mergeGeometries(sheets), new MeshBasicMaterial({ map }))]
      : [];
  });
  return new Group().add(...rows.flat(), arch(land, paint), finishLine(land));
}

/** A pair along each verge, to be read from either side. */
function banners(land: Land, alongM: number): PlaneGeometry[] {
  return [0, BANNER_M + 0.3].flatMap((aheadM) =>
    [1, -1].flatMap((side) => {
      const foot = (endM: number) =>
        land.at(alongM + aheadM + endM, side * (land.halfWidthM + 2.1));
      const [from, to] = [foot(0), foot(BANNER_M)];
      const clear = [from, to].every(({ x, y }) => land.clearance(x, y) > 1);
      return clear ? [sheet(from, to), sheet(to, from)] : [];
    }),
  );
}

function sheet(left: Vector3, right: Vector3): PlaneGeometry {
  const plane = new PlaneGeometry();
  [left, right, left, right].forEach(({ x, y, z }, corner) => {
    plane.getAttribute("position").setXYZ(corner, x, y, z + (corner < 2 ? 1.15 : 0));
  });
  return plane;
}

function chequer(pen: Pen, square: number): void {
  for (let y = 0; y * square < pen.canvas.height; y++) {
    for (let x = 0; x * square < pen.canvas.width; x++) {
      pen.fillStyle = (x + y) % 2 ? INK : PAPER;
      pen.fillRect(x * square, y * square, square, square);
    }
  }
}

function arch(land: Land, paint: Material): Group {
  const halfM = land.halfWidthM + 1.8;
  const frame = new Model()
    .box(INK, [0, 0, ARCH_M], [0.7, 2 * halfM, 1.9])
    .mirrored((model, side) =>
      model
        .box("#b5482a", [0, side * halfM, ARCH_M / 2 - 1], [1.1, 1.1, ARCH_M + 4.2])
        .box(PAPER, [0, side * halfM, 2.4], [1.14, 1.14, 0.5])
        .box(PAPER, [0, side * halfM, 3.2], [1.14, 1.14, 0.25]),
    );
  const map = painted(1024, 128, (pen) => {
    chequer(pen, 32);
    pen.fillStyle = "#b5482a";
    pen.fillRect(256, 0, 512, 128);
    letter(pen, "FINISH", [512, 64], 104, PAPER);
  });
  const faces = [1, -1].map((side) =>
    new PlaneGeometry(2 * halfM - 1.1, 1.6)
      .rotateX(Math.PI / 2)
      .rotateZ((side * Math.PI) / 2)
      .translate(side * 0.4, 0, ARCH_M),
  );
  const whole = new Group().add(
    new Mesh(frame.finish(), paint),
    new Mesh(mergeGeometries(faces), new MeshBasicMaterial({ map })),
  );
  whole.position.copy(land.at(0, 0));
  whole.rotation.z = land.heading(0);
  for (const part of whole.children) part.castShadow = true;
  return whole;
}

function finishLine(land: Land): Mesh {
  const strip = new PlaneGeometry(land.details.width_m, 1.2, 24, 2);
  const points = strip.getAttribute("position");
  for (let index = 0; index < points.count; index++) {
    const { x, y, z } = land.at(points.getY(index), -points.getX(index));
    points.setXYZ(index, x, y, z + 0.03);
  }
  strip.computeVertexNormals();
  const map = painted(512, 48, (pen) => chequer(pen, 16));
  const chalk = new MeshLambertMaterial({
    map,
    transparent: true,
    opacity: 0.6,
    depthWrite: false,
  });
  return Object.assign(new Mesh(strip, chalk), { receiveShadow: true });
}
