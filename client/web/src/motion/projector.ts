import { Cursor } from "./cursor";
import type { Receiver } from "./roster";

const VERSION = 1;
const DAMAGED = "the replay is damaged";

/** A section for the scene, or `null` where it starts again from nothing. */
interface Cue {
  tick: number;
  section: Uint8Array | null;
}

function readCues(frames: Uint8Array): { cues: Cue[]; end: number } {
  const cursor = new Cursor(frames, DAMAGED);
  const cues: Cue[] = [];
  let [last, end]: [number | null, number] = [null, 0];
  while (!cursor.done) {
    if (cursor.byte() !== VERSION) throw new Error(`${DAMAGED}, or was made by a newer release`);
    const [fresh, ticksPerBeat] = [cursor.byte() !== 0, cursor.byte()];
    const [first, beats] = [cursor.beat(), cursor.varint()];
    if (last === null ? !fresh : last !== first) throw new Error("a part of the replay is missing");
    if (fresh) cues.push({ tick: first * ticksPerBeat, section: null });
    const records = new Cursor(cursor.block(), DAMAGED);
    while (!records.done) {
      const later = records.varint();
      if (later > beats) records.fail("a record is out of its chunk");
      cues.push({ tick: (first + later) * ticksPerBeat, section: records.block() });
    }
    last = first + beats;
    end = last * ticksPerBeat;
  }
  return { cues, end };
}

/** Shows the frames of a reel at any time. Going forwards is cheapest. Throws if it is damaged. */
export class Projector<S extends Receiver> {
  /** The first tick that is kept, and the last that was recorded. */
  readonly start: number;
  readonly end: number;
  private readonly cues: readonly Cue[];
  private scene: S;
  /** How many cues the scene has had. */
  private played = 0;

  constructor(
    frames: Uint8Array,
    private readonly empty: () => S,
  ) {
    ({ cues: this.cues, end: this.end } = readCues(frames));
    this.start = this.cues[0]?.tick ?? 0;
    this.scene = empty();
  }

  /** What a spectator on a perfect link had been told by a time in ticks, up to the end. */
  seek(ticks: number): S {
    const time = Math.min(ticks, this.end);
    if ((this.cues[this.played - 1]?.tick ?? time) > time) {
      this.clear();
      this.played = 0;
    }
    for (
      let cue = this.cues[this.played];
      cue && cue.tick <= time;
      cue = this.cues[++this.played]
    ) {
      if (cue.section) this.scene.handleSection(cue.tick, cue.section);
      else this.clear();
    }
    return this.scene;
  }

  private clear(): void {
    this.scene = this.empty();
  }
}
