// The state of one import: its settings and name, and the server's latest answer.
import { signal } from "@preact/signals";
import type { ImportForm, ImportReport, SavedScenery } from "../generated/protocol";
import { explain, Refusal } from "../net/refusal";
import { importScenery, saveScenery } from "../net/sceneries";
import { account } from "../state/client";

const MIB = 1 << 20;

export class Import {
  readonly settings = signal<Record<string, string>>({});
  /** What the user has typed in place of the name that the importer suggests. */
  readonly name = signal<string | null>(null);
  /** What the files and settings as they are now have made. */
  readonly report = signal<ImportReport | null>(null);
  readonly problem = signal<string | null>(null);
  /** The keys of the settings that the importer has asked for. */
  readonly asked = signal<string[]>([]);
  readonly busy = signal(false);
  private running = new AbortController();

  constructor(
    private readonly game: string,
    private readonly form: ImportForm,
  ) {}

  set(key: string, value: string): void {
    this.reset();
    this.settings.value = { ...this.settings.value, [key]: value };
  }

  /** Forgets the preview, and gives up the one that is on its way. */
  reset(): void {
    this.running.abort();
    this.report.value = null;
    this.busy.value = false;
  }

  async preview(files: File[]): Promise<void> {
    this.reset();
    this.problem.value = null;
    if (files.length === 0) return;
    this.report.value =
      (await this.attempt((signal) => this.send(files, signal))) ?? this.report.value;
  }

  /** A scenery holds its name, for the game's screen, so under another it is made again. */
  save(files: File[], shared: boolean): Promise<SavedScenery | null> {
    return this.attempt(async (signal) => {
      const shown = this.report.value;
      const isNamed = shown && shown.name === (this.name.value?.trim() ?? shown.name);
      const { scenery, name } = isNamed ? shown : await this.send(files, signal);
      return saveScenery(this.game, scenery, { name, shared });
    });
  }

  private async send(files: File[], signal: AbortSignal): Promise<ImportReport> {
    const most = this.form.most_bytes;
    if (files.reduce((sum, { size }) => sum + size, 0) > most) {
      throw new Error(`this server takes at most ${most / MIB} MiB of files for one import`);
    }
    const body = new FormData();
    for (const file of files) body.append("file", file);
    for (const [key, value] of Object.entries(this.settings.value)) body.append(key, value);
    body.append("name", this.name.value ?? "");
    await account.require();
    return importScenery(this.game, body, signal);
  }

  /** Gives null if the work fails, or is given up. */
  private async attempt<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T | null> {
    this.running = new AbortController();
    const { signal } = this.running;
    this.busy.value = true;
    this.problem.value = null;
    try {
      const result = await work(signal);
      return signal.aborted ? null : result;
    } catch (error) {
      if (signal.aborted) return null;
      this.problem.value = explain(error);
      if (error instanceof Refusal) this.asked.value = [...this.asked.value, ...error.settings];
      return null;
    } finally {
      if (!signal.aborted) this.busy.value = false;
    }
  }
}
