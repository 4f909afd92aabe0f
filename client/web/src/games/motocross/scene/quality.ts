// Finds the best graphics quality that the machine draws smoothly.
import { sum } from "../../../maths";
import type { Graphics } from "../graphics";

/** What the picture may cost. */
export interface Quality {
  /** The most pixels drawn. The browser stretches them over the canvas. */
  pixels: number;
  sightM: number;
  /** A square of ground is about as wide as its distance over this. */
  detail: number;
  /** The share of the dust that is raised. */
  dust: number;
  /** True shadows, tufts of grass and sharper ground. */
  finery: boolean;
}

const BEST: Quality = { pixels: 4_000_000, sightM: 420, detail: 70, dust: 1, finery: true };
const LEVELS: Quality[] = [
  { pixels: 110_000, sightM: 130, detail: 10, dust: 0, finery: false },
  { pixels: 260_000, sightM: 170, detail: 16, dust: 0.3, finery: false },
  { pixels: 560_000, sightM: 240, detail: 28, dust: 0.5, finery: false },
  { pixels: 1_100_000, sightM: 320, detail: 45, dust: 1, finery: true },
  { ...BEST, pixels: 2_100_000 },
  BEST,
];

/** Frames are judged by their median over this long, and over three at least. */
const SPELL_MS = 1000;
/** A screen that is held to 30 frames a second is not slow. */
const SLOW_MS = 36;
const CRAWLING_MS = 100;
const SMOOTH_MS = 18;
/** Smooth spells before a better picture is tried. It doubles whenever a try fails. */
const FIRST_PATIENCE = 3;

export class QualityScaler {
  /** Whether less detail will not help: the least is slow, or frames go on crawling. */
  exhausted = false;
  private crawled = false;
  private level: number;
  private frames: number[] = [];
  private smoothSpells = 0;
  private patience = FIRST_PATIENCE;
  private trying = false;

  /** `feeble` says that the machine is known to draw without a GPU. */
  constructor(feeble: boolean) {
    this.level = feeble ? 1 : LEVELS.length - 2;
  }

  quality(graphics: Graphics): Quality {
    if (graphics === "high") return BEST;
    return LEVELS[graphics === "low" ? 1 : this.level] ?? BEST;
  }

  drew(frameMs: number): void {
    this.frames.push(frameMs);
    if (this.frames.length < 3 || sum(this.frames) < SPELL_MS) return;
    const medianMs = this.frames.sort((a, b) => a - b)[this.frames.length >> 1] ?? 0;
    this.frames = [];
    this.smoothSpells = medianMs < SMOOTH_MS ? this.smoothSpells + 1 : 0;
    const crawls = medianMs > CRAWLING_MS;
    this.exhausted = (medianMs > SLOW_MS && this.level === 0) || (crawls && this.crawled);
    this.crawled = crawls;
    if (medianMs > SLOW_MS) {
      this.level = Math.max(this.level - (crawls ? 2 : 1), 0);
      if (this.trying) this.patience *= 2;
      this.trying = false;
    } else if (this.smoothSpells >= this.patience && this.level < LEVELS.length - 1) {
      this.level++;
      this.smoothSpells = 0;
      this.trying = true;
    }
  }
}
