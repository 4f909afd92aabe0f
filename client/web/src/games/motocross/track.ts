// Reads a track from a match's scenery.
import type { Details } from "../../generated/motocross";
import type { Triple } from "../../maths";
import { Course } from "../../netcode/course";

export interface Track {
  course: Course;
  details: Details;
}

export function readTrack(bytes: Uint8Array): Track {
  const course = Course.fromBytes(bytes);
  return { course, details: course.details as Details };
}

/** The point on the ground so far along the track, and to the left of its middle. */
export function onGround({ course }: Track, alongM: number, leftM: number): Triple {
  const [x, y] = course.place(alongM, leftM);
  return [x, y, course.terrain.height(x, y)];
}
