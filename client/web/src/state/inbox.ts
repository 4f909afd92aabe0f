// Keeps the letters that the player has not dismissed. Invitations are in the overview.
import { computed, effect, signal } from "@preact/signals";
import type { Letter } from "../generated/protocol";
import type { Connection } from "../net/connection";
import { Stored } from "./stored";

export class Inbox {
  private readonly byId = signal<ReadonlyMap<number, Letter>>(new Map());
  /** Newest first. */
  readonly letters = computed(() => [...this.byId.value.values()].sort((a, b) => b.id - a.id));

  /** The letter that some tab has dismissed last. */
  private readonly dismissed = new Stored("dismissed");

  constructor(private readonly connection: Connection) {
    connection.listen((message) => {
      if (!("letter" in message && "text" in message.letter.content)) return;
      this.byId.value = new Map(this.byId.value).set(message.letter.id, message.letter);
    });
    // The next sign-in brings again all that still hold, perhaps for another player.
    effect(() => {
      if (connection.link.value === null) this.byId.value = new Map();
    });
  }

  /** Keeps in step with the other tabs. */
  start(): void {
    this.dismissed.watch(() => this.drop(Number(this.dismissed.get())));
  }

  private drop(id: number): void {
    this.byId.value = new Map([...this.byId.value].filter(([other]) => other !== id));
  }

  async dismiss({ id }: Letter): Promise<void> {
    this.drop(id);
    this.dismissed.set(String(id));
    // If this is lost the letter comes back, and the player can dismiss it again.
    await this.connection.ask({ dismiss: { letter: id } }).catch(() => {});
  }
}
