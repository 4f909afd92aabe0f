import { batch, signal } from "@preact/signals";
import type { Player, Request } from "../generated/protocol";
import { type Connection, type Greeter, type ReplyOf, unwrap } from "../net/connection";
import type { Link } from "../net/link";
import { explain, isRefusal, Refusal } from "../net/refusal";
import { guestName } from "./guest-name";
import { Stored } from "./stored";

/** Who this browser is to the server. */
export class Account implements Greeter {
  readonly player = signal<Player | null>(null);
  readonly admin = signal(false);
  /** Why the server turned this browser's account away, if it did. */
  readonly trouble = signal<string | null>(null);
  readonly token = new Stored("token");
  /** Once the server has said no, only a person's click asks again, so that nothing loops. */
  private wantsGuest = true;
  private barredToken: string | null = null;

  constructor(
    private readonly connection: Connection,
    private readonly guestsWelcome: () => boolean,
  ) {}

  async greet(link: Link): Promise<void> {
    const token = this.token.get();
    if (token !== null && token !== this.barredToken) {
      try {
        return this.adopt(unwrap(await link.ask({ sign_in: { token, bot: null } }), "signed_in"));
      } catch (error) {
        if (!isRefusal(error, "bad_credentials", "forbidden")) throw error;
        this.turnAway(error, token);
      }
    }
    this.forget();
    if (this.token.get() !== null || !this.wantsGuest || !this.guestsWelcome()) return;
    try {
      this.adopt(unwrap(await link.ask(signUp()), "signed_in"));
    } catch (error) {
      // Watching needs no account, and `require` asks again when something does.
      if (!(error instanceof Refusal)) throw error;
    }
  }

  dismissed(goodbye: Refusal): void {
    if (!isRefusal(goodbye, "bad_credentials", "forbidden")) return;
    if (!this.wantsGuest && this.player.peek() === null && this.trouble.peek() !== null) {
      // Even a link without an account is turned away.
      this.connection.givenUp.value = explain(goodbye);
    }
    this.wantsGuest = false;
    this.trouble.value = explain(goodbye);
    // The token may be a newer one from another tab, so it is left for the next sign-in to judge.
    this.forget();
  }

  /** The player, who becomes a guest now if there is none. */
  async require(): Promise<Player> {
    await this.connection.ready();
    const player = this.player.peek();
    if (player) return player;
    if (this.barredToken !== null) throw new Error(this.trouble.peek() ?? "You are shut out.");
    if (!this.guestsWelcome()) throw new Error("This server has no guests. Log in to play.");
    return this.become(signUp());
  }

  rename(name: string): Promise<Player> {
    return this.become({ rename: { name } });
  }

  register(name: string, password: string): Promise<Player> {
    return this.become({ register: { name, password } });
  }

  async logIn(name: string, password: string): Promise<void> {
    await this.become({ log_in: { name, password } });
    // A new link leaves behind all that the old one followed and awaited for the guest.
    this.connection.restart();
  }

  async logOut(): Promise<void> {
    // The server may close the link before it replies, and the token is forgotten either way.
    const asked = this.connection.ask("log_out").catch(() => {});
    this.token.set(null);
    await asked;
    this.wantsGuest = true;
    this.trouble.value = null;
    this.forget();
    this.connection.restart();
  }

  private async become(request: Request): Promise<Player> {
    const signedIn = await this.connection.get("signed_in", request);
    this.adopt(signedIn);
    this.trouble.value = null;
    return signedIn.player;
  }

  private adopt({ player, token, admin }: ReplyOf<"signed_in">): void {
    if (token !== null) this.token.set(token);
    this.barredToken = null;
    batch(() => {
      this.player.value = player;
      this.admin.value = admin;
    });
  }

  private turnAway(refusal: Refusal, token: string): void {
    if (refusal.reason === "forbidden") {
      // The token is kept, because a ban can be lifted.
      this.barredToken = token;
      this.trouble.value = explain(refusal);
    } else {
      this.token.set(null);
      this.trouble.value = "You were signed out, because the server no longer knows this browser.";
    }
  }

  private forget(): void {
    batch(() => {
      this.player.value = null;
      this.admin.value = false;
    });
  }
}

function signUp(): Request {
  return { sign_up: { name: guestName(), bot: null } };
}
