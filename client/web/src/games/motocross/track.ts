// Reads a track from a match's scenery.
import type { Details } from "../../generated/motocross";
import { Course } from "../../netcode/course";

export interface Track {
  course: Course;
  details: Details;
}

export function readTrack(bytes: Uint8Array): Track {
  const course = Course.fromBytes(bytes);
  return { course, details: course.details as Details };
}
