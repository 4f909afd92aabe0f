// Keeps the host's notice to everyone, and whether this browser has dismissed it.
import { computed, signal } from "@preact/signals";
import type { Announcement } from "../generated/protocol";
import type { Connection } from "../net/connection";
import { Stored } from "./stored";

/** The end is looked at again this often, because the server's time may be learned only later. */
const RECHECK_MS = 30_000;

export class HostNotice {
  readonly current = signal<Announcement | null>(null);
  /** The `at_ms` of the notice that some tab has dismissed last. */
  private readonly stored = new Stored("dismissed-notice");
  private readonly dismissed = signal(this.stored.get());
  readonly unread = computed(() =>
    String(this.current.value?.at_ms) === this.dismissed.value ? null : this.current.value,
  );
  private timer: ReturnType<typeof setTimeout> | undefined;

  /** `nowMs` gives the server's time. */
  constructor(
    connection: Pick<Connection, "listen">,
    private readonly nowMs: () => number,
  ) {
    connection.listen((message) => {
      // Each link is told of it anew. Between links it stays, since it may say why there is none.
      if ("hello" in message) this.show(null);
      if ("notice" in message) this.show(message.notice.notice);
    });
  }

  /** Keeps in step with the other tabs. */
  start(): void {
    this.stored.watch(() => {
      this.dismissed.value = this.stored.get();
    });
  }

  dismiss({ at_ms }: Announcement): void {
    this.stored.set(String(at_ms));
    this.dismissed.value = String(at_ms);
  }

  private show(notice: Announcement | null): void {
    clearTimeout(this.timer);
    const leftMs = (notice?.until_ms ?? Number.POSITIVE_INFINITY) - this.nowMs();
    this.current.value = leftMs > 0 ? notice : null;
    if (leftMs > 0 && Number.isFinite(leftMs))
      this.timer = setTimeout(() => this.show(notice), Math.min(leftMs, RECHECK_MS));
  }
}
