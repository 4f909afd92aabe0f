import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { Course } from "../../src/netcode/course";
import { Scene } from "../../src/netcode/scene";

const file = new URL("../../../../netcode/tests/reckoning/vectors.json", import.meta.url);
const vectors: { course: string; frames: [number, string, number[][]][] } = JSON.parse(
  readFileSync(file, "utf8"),
);
const bytes = (hex: string) => Uint8Array.from(Buffer.from(hex, "hex"));

test("every kind of contract is drawn where the Rust SDK draws it", () => {
  const scene = new Scene(Course.fromBytes(bytes(vectors.course)), 10);
  const kinds = new Set();
  for (const [tick, section, expected] of vectors.frames) {
    scene.handleSection(tick, bytes(section));
    const drawn = [...scene.poses(tick + 7.5)].sort(([a], [b]) => a - b);
    expect(
      drawn.map(([id, { position, yaw, pitch, roll }]) => [id, ...position, yaw, pitch, roll]),
    ).toEqual(expected.map((pose) => pose.map((value) => expect.closeTo(value, 2))));
    for (const [id] of drawn) kinds.add(scene.contract(id)?.kind);
  }
  expect(kinds).toEqual(new Set(["hold", "linear", "curved", "flies", "rides"]));
});
