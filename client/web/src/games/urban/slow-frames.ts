// Notices that frames are slow, so that lighter drawing can take over.

/** Frames are judged by their median over this long, and over three at least. */
const SPELL_MS = 1500;
/** A screen that is held to 30 frames a second is not slow. */
const SLOW_MS = 36;

export class SlowFrames {
  /** Once it is set it stays, so that the picture does not go to and fro. */
  detected = false;
  private frames: number[] = [];
  private spellMs = 0;

  drew(frameMs: number): void {
    if (this.detected) return;
    this.frames.push(frameMs);
    this.spellMs += frameMs;
    if (this.frames.length < 3 || this.spellMs < SPELL_MS) return;
    this.detected = (this.frames.sort((a, b) => a - b)[this.frames.length >> 1] ?? 0) > SLOW_MS;
    [this.frames, this.spellMs] = [[], 0];
  }
}
