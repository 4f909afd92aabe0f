// Keeps the letters that the player has not dismissed.
import { computed, effect, signal } from "@preact/signals";
import type { Invitation, Letter, MatchId } from "../generated/protocol";
import type { Connection } from "../net/connection";

export function invitationIn({ content }: Letter): Invitation | null {
  return "invitation" in content ? content.invitation : null;
}

export class Inbox {
  private readonly byId = signal<ReadonlyMap<number, Letter>>(new Map());
  /** Newest first. */
  readonly letters = computed(() => [...this.byId.value.values()].sort((a, b) => b.id - a.id));

  constructor(private readonly connection: Connection) {
    connection.listen((message) => {
      if (!("letter" in message)) return;
      this.byId.value = new Map(this.byId.value).set(message.letter.id, message.letter);
    });
    // The next sign-in brings again all that still hold, perhaps for another player.
    effect(() => {
      if (connection.link.value === null) this.byId.value = new Map();
    });
  }

  rematchOffer(matchId: MatchId): Letter | undefined {
    return this.letters.value.find((letter) => invitationIn(letter)?.rematch_of === matchId);
  }

  async dismiss({ id }: Letter): Promise<void> {
    this.byId.value = new Map([...this.byId.value].filter(([other]) => other !== id));
    // If this is lost the letter comes back, and the player can dismiss it again.
    await this.connection.ask({ dismiss: { letter: id } }).catch(() => {});
  }
}
