// Keeps the latest news of each entity, whatever order the sections came in.
import { ENTITIES, TOO_LARGE } from "./section";

/** How long a removal is remembered, and so how late a section may come. */
const MEMORY_MS = 30_000;

/**
 * The receiver of a match's movement. Times are in ticks. If the sender's start again from an
 * earlier one, as after a restart, start a new receiver.
 */
export interface ReplicationReceiver {
  /**
   * Takes the section written at `tick`. Sections may be empty, and may come in any order and more
   * than once. If `bytes` are not a section it throws, and changes nothing.
   */
  handleSection(tick: number, bytes: Uint8Array): void;
}

export class KnownEntities<E> {
  readonly present = new Map<number, E>();
  /** The tick of the latest section that told of each, also of those that have lately gone. */
  private readonly heard = new Map<number, number>();
  private readonly gone = new Map<number, number>();
  private newest = 0;

  constructor(private readonly tickPeriodMs: number) {}

  /** Takes those of a section's records that are news. `make` gives `null` for one that has gone. */
  take<R>(tick: number, records: [number, R][], make: (record: R, old?: E) => E | null): void {
    const newest = Math.max(this.newest, tick);
    const isRecent = (tick: number) => (newest - tick) * this.tickPeriodMs < MEMORY_MS;
    const strangers = records.filter(([id]) => !this.heard.has(id)).length;
    const stale = [...this.gone].filter(([, left]) => !isRecent(left));
    if (this.heard.size - stale.length + strangers > ENTITIES) throw new Error(TOO_LARGE);
    this.newest = newest;
    for (const [id] of stale) {
      this.gone.delete(id);
      this.heard.delete(id);
    }
    for (const [id, record] of records) {
      if (!isRecent(tick) || (this.heard.get(id) ?? -1) >= tick) continue;
      const entity = make(record, this.present.get(id));
      this.heard.set(id, tick);
      if (entity) {
        this.gone.delete(id);
        this.present.set(id, entity);
      } else {
        this.present.delete(id);
        this.gone.set(id, tick);
      }
    }
  }
}
