// Stores the tokens that this browser holds, and whose each is.
import { Stored } from "./stored";

/**
 * A token's text does not tell whose it is, and a member's must stay off a connection that is not
 * private. A guest's is their only key, so it outlasts a log-in.
 */
export class Tokens {
  /** The one to sign in with. Earlier releases stored this alone. */
  private readonly current = new Stored("token");
  private readonly guest = new Stored("guest-token");
  private readonly member = new Stored("member-token");

  /** The token to sign in with on a way that is `safe`, or is not. */
  usable(safe: boolean): string | null {
    return (safe ? this.current.get() : null) ?? this.guest.get();
  }

  /** The token that an earlier release left, while nobody has said whose it is. */
  unidentified(): string | null {
    const token = this.current.get();
    return token === this.guest.get() || token === this.member.get() ? null : token;
  }

  keepGuest(token: string): void {
    const leads = [null, this.guest.get()].includes(this.current.get());
    this.guest.set(token);
    if (leads) this.current.set(token);
  }

  /** Gives the token that this one has displaced, if any. */
  keepMember(token: string): string | null {
    // A guest who registers keeps their token.
    if (this.guest.get() === token) this.guest.set(null);
    const earlier = this.current.get();
    this.member.set(token);
    this.current.set(token);
    return earlier === token || earlier === this.guest.get() ? null : earlier;
  }

  drop(token: string): void {
    for (const slot of this.slots) if (slot.get() === token) slot.set(null);
  }

  /** Calls `changed` whenever another tab changes any. */
  watch(changed: () => void): void {
    for (const slot of this.slots) slot.watch(changed);
  }

  private get slots(): Stored[] {
    return [this.current, this.guest, this.member];
  }
}
