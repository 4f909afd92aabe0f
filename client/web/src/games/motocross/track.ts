import type { Details } from "../../generated/motocross";
import type { Digest } from "../../generated/protocol";
import { Course } from "../../motion/course";
import { fetchScenery } from "../../net/api";

export interface Track {
  course: Course;
  details: Details;
}

export async function loadTrack(scenery: Digest | null): Promise<Track> {
  if (scenery === null) throw new Error("This race has no track.");
  const course = Course.fromBytes(await fetchScenery(scenery));
  return { course, details: course.details as Details };
}
