// Has the server revoke the tokens that this browser gave up, from any tab, once it can.
import { effect, signal } from "@preact/signals";
import type { Connection } from "../net/connection";
import { Link } from "../net/link";
import { isRefusal } from "../net/refusal";
import type { Transport } from "../net/transport";
import { Stored } from "./stored";

const RETRY_MS = 3000;

export class Revocations {
  private readonly stored = new Stored("revocations");
  readonly pending = signal(this.read());
  private readonly underWay = new Set<string>();

  /** `dial` opens one more transport to the node that `connection` uses. */
  constructor(
    private readonly connection: Connection,
    private readonly dial: () => Promise<Transport>,
  ) {}

  start(): void {
    this.stored.watch(() => {
      this.pending.value = this.read();
    });
    effect(() => {
      if (this.connection.link.value) for (const token of this.pending.value) this.attempt(token);
    });
  }

  add(token: string): void {
    this.write([...this.read(), token]);
  }

  private async attempt(token: string): Promise<void> {
    const { connection, underWay } = this;
    const due = this.read().includes(token) && !underWay.has(token);
    if (!due || !connection.link.peek() || !connection.isSafe()) return;
    underWay.add(token);
    try {
      await this.revoke(token);
      this.write(this.read().filter((other) => other !== token));
    } catch (error) {
      // A banned account cannot sign in even to log out, so that waits for the next link.
      if (!isRefusal(error, "forbidden")) setTimeout(() => this.attempt(token), RETRY_MS);
    } finally {
      underWay.delete(token);
    }
  }

  /** On a link of its own, so that the page never gets that account's letters or seats. */
  private async revoke(token: string): Promise<void> {
    const link = new Link(await this.dial(), { message() {}, roundTrip() {} });
    try {
      if (!this.connection.isSafe()) throw new Error("The page has moved to an unsafe node.");
      await link.ask({ sign_in: { token, bot: null } });
      await link.ask("log_out");
    } catch (error) {
      // It was revoked before, or the server has said goodbye to it ahead of its reply.
      if (!isRefusal(error, "bad_credentials")) throw error;
    } finally {
      link.close();
    }
  }

  private read(): string[] {
    return this.stored.get()?.split(" ") ?? [];
  }

  private write(tokens: string[]): void {
    this.stored.set(tokens.length > 0 ? tokens.join(" ") : null);
    this.pending.value = tokens;
  }
}
