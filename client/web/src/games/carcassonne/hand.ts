// Holds the player's tile for one turn, and the move that they are drafting.
import { signal } from "@preact/signals";
import type { Cell, Follower, Move, Tile } from "../../generated/carcassonne";
import type { Seat } from "../../generated/protocol";
import { place, rotate, sameFollower } from "./draft";

export class Hand {
  readonly draft = signal<Move | null>(null);
  /** How the tile is held while it is on no cell. */
  readonly rot = signal(0);
  /** Whether the draft is on its way to the server, and so no longer open to change. */
  readonly sent = signal(false);

  constructor(
    readonly seat: Seat,
    readonly tile: Tile,
    readonly legal: Move[],
    private readonly propose: (move: Move) => Promise<void>,
  ) {}

  place(cell: Cell | undefined): void {
    if (cell) this.redraft(place(this.legal, cell, this.rot.value));
  }

  rotate(): void {
    if (this.draft.value) this.redraft(rotate(this.legal, this.draft.value));
    else this.rot.value = (this.rot.value + 1) & 3;
  }

  /** Choosing the follower that is chosen already takes it off again. */
  choose(follower: Follower | null): void {
    const draft = this.draft.value;
    if (!draft) return;
    this.redraft({ ...draft, follower: sameFollower(draft.follower, follower) ? null : follower });
  }

  redraft(draft: Move | null): void {
    if (this.sent.value) return;
    this.draft.value = draft;
    if (draft) this.rot.value = draft.rot;
  }

  async confirm(): Promise<void> {
    if (!this.draft.value || this.sent.value) return;
    this.sent.value = true;
    try {
      await this.propose(this.draft.value);
    } catch (error) {
      this.sent.value = false;
      throw error;
    }
  }
}
