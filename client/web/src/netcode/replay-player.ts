// Plays the frames of a reel at any time. Forwards is cheapest. Throws if it is damaged.
import { ByteReader } from "./bytes";
import type { ReplicationReceiver } from "./known-entities";

const VERSION = 1;
const DAMAGED = "the replay is damaged";

/** A section for the scene, or `null` where it starts again from nothing. */
interface TimedSection {
  tick: number;
  section: Uint8Array | null;
}

function readSections(frames: Uint8Array): { sections: TimedSection[]; end: number } {
  const reader = new ByteReader(frames, DAMAGED);
  const sections: TimedSection[] = [];
  let [last, end]: [number | null, number] = [null, 0];
  while (!reader.done) {
    if (reader.byte() !== VERSION) throw new Error(`${DAMAGED}, or was made by a newer release`);
    const [fresh, ticksPerBeat] = [reader.byte() !== 0, reader.byte()];
    const [first, beats] = [reader.beat(), reader.varint()];
    if (last === null ? !fresh : last !== first) throw new Error("a part of the replay is missing");
    if (fresh) sections.push({ tick: first * ticksPerBeat, section: null });
    const records = new ByteReader(reader.block(), DAMAGED);
    while (!records.done) {
      const later = records.varint();
      if (later > beats) records.fail("a record is out of its chunk");
      sections.push({ tick: (first + later) * ticksPerBeat, section: records.block() });
    }
    last = first + beats;
    end = last * ticksPerBeat;
  }
  return { sections, end };
}

export class ReplayPlayer<S extends ReplicationReceiver> {
  /** The first tick that is kept, and the last that was recorded. */
  readonly start: number;
  readonly end: number;
  private readonly sections: readonly TimedSection[];
  private scene: S;
  /** How many sections the scene has had. */
  private played = 0;

  constructor(
    frames: Uint8Array,
    private readonly empty: () => S,
  ) {
    ({ sections: this.sections, end: this.end } = readSections(frames));
    this.start = this.sections[0]?.tick ?? 0;
    this.scene = empty();
  }

  /** What a spectator on a perfect link had been told by a time in ticks, up to the end. */
  seek(ticks: number): S {
    const time = Math.min(ticks, this.end);
    if ((this.sections[this.played - 1]?.tick ?? time) > time) {
      this.clear();
      this.played = 0;
    }
    for (
      let next = this.sections[this.played];
      next && next.tick <= time;
      next = this.sections[++this.played]
    ) {
      if (next.section) this.scene.handleSection(next.tick, next.section);
      else this.clear();
    }
    return this.scene;
  }

  private clear(): void {
    this.scene = this.empty();
  }
}
