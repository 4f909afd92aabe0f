// Signs this browser in and out, as a guest or as a member.
import { batch, signal } from "@preact/signals";
import type { Player, Reply, Request, Session } from "../generated/protocol";
import { eraseAccount } from "../net/accounts";
import { type Authenticator, type Connection, type ReplyOf, unwrap } from "../net/connection";
import type { Link } from "../net/link";
import { explain, isRefusal, Refusal } from "../net/refusal";
import { guestName, numberedGuestName } from "./guest-name";
import type { Revocations } from "./revocations";
import { Stored } from "./stored";
import { Tokens } from "./tokens";

const NAME_ATTEMPTS = 4;

export class Account implements Authenticator {
  readonly player = signal<Player | null>(null);
  readonly admin = signal(false);
  /** Why the server turned this browser's account away, if it did. */
  readonly trouble = signal<string | null>(null);
  /** Whether the person must say whose the stored token is, before it may take an unsafe way. */
  readonly inDoubt = signal(false);
  /** Whether the stored tokens have been tried, so that having no `player` means being a stranger. */
  readonly settled = signal(false);
  private readonly tokens = new Tokens();
  /** When some tab last erased its account. */
  private readonly erasure = new Stored("erased");
  /** The token with which `player` signed in. */
  private token: string | null = null;
  /** An unidentified token that the person says is a guest's. It is stored as one if it proves so. */
  private vouchedToken: string | null = null;
  /** Once the server has said no, only a person's click asks again, so that nothing loops. */
  private wantsGuest = true;
  private barredToken: string | null = null;

  constructor(
    private readonly connection: Connection,
    private readonly revocations: Pick<Revocations, "add">,
    private readonly guestsWelcome: () => boolean,
  ) {}

  /** Keeps in step with the other tabs, also while there is no link. */
  start(): void {
    this.tokens.watch(() => {
      if (this.usableToken() !== this.token) this.forget();
      this.connection.restart();
    });
    // The server's goodbye to an erased account would read as trouble.
    this.erasure.watch(() => {
      this.trouble.value = null;
    });
  }

  async greet(link: Link): Promise<void> {
    if (this.player.peek()?.kind === "member" && !this.connection.isSafe()) {
      this.trouble.value =
        "You are not logged in just now, because this connection is not private.";
    }
    const signedIn = await this.signIn(link);
    const tokenless = this.usableToken() === null;
    this.inDoubt.value = tokenless && this.tokens.unidentified() !== null;
    this.settled.value = true;
    if (signedIn) return;
    this.forget();
    if (!tokenless || this.inDoubt.peek() || !this.wantsGuest || !this.guestsWelcome()) return;
    try {
      this.adopt(await signUp((request) => link.ask(request)));
    } catch (error) {
      // Watching needs no account, and `require` asks again when something does.
      if (!(error instanceof Refusal)) throw error;
    }
  }

  /** The token for the HTTP API, if it may go where that is now. */
  bearer(): string | null {
    return this.player.peek()?.kind === "guest" || this.connection.isSafe() ? this.token : null;
  }

  /** Takes the person's word on whose the stored token is. */
  identify(kind: "guest" | "member"): void {
    const token = this.tokens.unidentified();
    if (kind === "guest") this.vouchedToken = token;
    else if (token !== null) this.tokens.keepMember(token);
    this.barredToken = null;
    this.inDoubt.value = false;
    this.trouble.value = null;
    this.connection.restart();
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
    if (this.inDoubt.peek()) throw new Error("First answer the question at the top of the page.");
    if (this.barredToken !== null) throw new Error(this.trouble.peek() ?? "You are shut out.");
    if (!this.guestsWelcome()) throw new Error("This server has no guests. Log in to play.");
    const signedIn = await signUp((request) => this.connection.ask(request));
    this.adopt(signedIn);
    this.trouble.value = null;
    return signedIn.player;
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

  /** Signs in with a member's token that the HTTP API has given. */
  async enter({ player, token }: Session): Promise<void> {
    const earlier = this.player.peek()?.id === player.id ? this.token : null;
    // If it stayed as the guest's, logging out would sign the same account in again.
    if (earlier !== null) this.tokens.drop(earlier);
    this.keep(token, player);
    this.settled.value = false;
    this.startAfresh();
    // The token is stored, so a later link signs in if this one is slow to come.
    await this.connection.ready().catch(() => {});
  }

  /** Has the server erase the account, and signs every tab out. */
  async erase(password: string | null): Promise<void> {
    // The server's goodbye may come before its answer, and makes the page forget the token.
    const { token } = this;
    await eraseAccount({ password });
    if (token !== null) this.tokens.drop(token);
    this.erasure.set(String(Date.now()));
    this.startAfresh();
  }

  /** Signs out at once. The server hears of it as soon as it can be reached. */
  logOut(): void {
    if (this.token !== null) {
      this.revocations.add(this.token);
      this.tokens.drop(this.token);
    }
    this.startAfresh();
  }

  private startAfresh(): void {
    this.wantsGuest = true;
    this.trouble.value = null;
    this.forget();
    this.connection.restart();
  }

  private usableToken(): string | null {
    const vouched = this.vouchedToken === this.tokens.unidentified() ? this.vouchedToken : null;
    return this.tokens.usable(this.connection.isSafe()) ?? vouched;
  }

  /** Tries the stored tokens: a member's that is no longer known gives way to the guest's. */
  private async signIn(link: Link): Promise<boolean> {
    const token = this.usableToken();
    if (token === null || token === this.barredToken) return false;
    try {
      const signedIn = unwrap(await link.ask({ sign_in: { token, bot: null } }), "signed_in");
      if (token !== this.usableToken()) throw new Error("The token was given up meanwhile.");
      this.adopt({ ...signedIn, token });
      return true;
    } catch (error) {
      if (!isRefusal(error, "bad_credentials", "forbidden")) throw error;
      this.turnAway(error, token);
      return this.signIn(link);
    }
  }

  private async become(request: Request): Promise<Player> {
    const signedIn = await this.connection.get("signed_in", request);
    this.adopt(signedIn);
    this.trouble.value = null;
    return signedIn.player;
  }

  private adopt({ player, token, admin }: ReplyOf<"signed_in">): void {
    this.token = token ?? this.token;
    if (this.token !== null) this.keep(this.token, player);
    this.barredToken = null;
    batch(() => {
      this.player.value = player;
      this.admin.value = admin;
    });
  }

  private keep(token: string, { kind }: Player): void {
    if (kind === "guest") {
      this.tokens.keepGuest(token);
    } else {
      const displaced = this.tokens.keepMember(token);
      if (displaced !== null) this.revocations.add(displaced);
    }
  }

  private turnAway(refusal: Refusal, token: string): void {
    this.vouchedToken = null;
    if (refusal.reason === "forbidden") {
      // The token is kept, because a ban can be lifted.
      this.barredToken = token;
      this.trouble.value = explain(refusal);
    } else {
      this.tokens.drop(token);
      this.trouble.value =
        "You were signed out, because the server no longer knows this browser. That happens when the password is changed or the account is erased.";
    }
  }

  private forget(): void {
    this.token = null;
    batch(() => {
      this.player.value = null;
      this.admin.value = false;
    });
  }
}

/** Becomes a guest, under another name if a member has the first. */
async function signUp(ask: (request: Request) => Promise<Reply>): Promise<ReplyOf<"signed_in">> {
  for (let attempt = 1; ; attempt++) {
    const name = attempt === 1 ? guestName() : numberedGuestName();
    try {
      return unwrap(await ask({ sign_up: { name, bot: null } }), "signed_in");
    } catch (error) {
      if (!isRefusal(error, "taken") || attempt === NAME_ATTEMPTS) throw error;
    }
  }
}
