// Holds the player's tiles for one turn, and the move that they are drafting.
import { batch, signal } from "@preact/signals";
import type { Cell, Follower, Move, Piece, Tile } from "../../generated/carcassonne";
import type { Seat } from "../../generated/protocol";
import { place, rotate, sameSegment, toggleRecall, withPiece, withSegment } from "./draft";

export class Hand {
  readonly draft = signal<Move | null>(null);
  /** The index of the tile that is to be laid. */
  readonly chosen = signal(0);
  /** How the tile is held while it is on no cell. */
  readonly rot = signal(0);
  /** Whether the draft is on its way to the server, and so no longer open to change. */
  readonly sent = signal(false);

  /** `moves` are the legal moves of all of `tiles`. */
  constructor(
    readonly seat: Seat,
    readonly tiles: [Tile, ...Tile[]],
    private readonly moves: Move[],
    private readonly propose: (move: Move) => Promise<void>,
  ) {
    this.chosen.value = Math.max(
      tiles.findIndex((tile) => this.fits(tile)),
      0,
    );
  }

  get tile(): Tile {
    return this.tiles[this.chosen.value] ?? this.tiles[0];
  }

  /** The legal moves of the chosen tile. */
  get legal(): Move[] {
    return this.movesOf(this.tile);
  }

  fits(tile: Tile): boolean {
    return this.movesOf(tile).length > 0;
  }

  /** Changes to another tile, which takes the drafted cell if it fits there. */
  chooseTile(index: number): void {
    const [tile, draft] = [this.tiles[index], this.draft.value];
    if (!tile || !this.fits(tile) || this.sent.value || index === this.chosen.value) return;
    batch(() => {
      this.chosen.value = index;
      this.rot.value = 0;
      this.redraft(draft && place(this.legal, draft, 0));
    });
  }

  place(cell: Cell | undefined): void {
    if (cell) this.redraft(place(this.legal, cell, this.rot.value));
  }

  rotate(): void {
    if (this.draft.value) this.redraft(rotate(this.legal, this.draft.value));
    else this.rot.value = (this.rot.value + 1) & 3;
  }

  /** Puts a piece on the segment. Choosing the one that has it takes it off again. */
  choose(segment: Follower | null): void {
    this.amend((legal, draft) =>
      withSegment(legal, draft, sameSegment(draft.follower, segment) ? null : segment),
    );
  }

  choosePiece(piece: Piece): void {
    this.amend((legal, draft) => withPiece(legal, draft, piece));
  }

  toggleRecall(): void {
    this.amend(toggleRecall);
  }

  /** Changes the draft, if there is one. */
  amend(change: (legal: Move[], draft: Move) => Move): void {
    if (this.draft.value) this.redraft(change(this.legal, this.draft.value));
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

  /** A move names its tile only if there is a choice of tiles. */
  private movesOf(tile: Tile): Move[] {
    return this.moves.filter((move) => (move.tile ?? tile) === tile);
  }
}
