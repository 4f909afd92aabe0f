// Keeps a link to the server, reconnecting after any number of losses.
import { signal } from "@preact/signals";
import type { Reply, Request, ServerMessage } from "../generated/protocol";
import { within } from "./deadline";
import { Link } from "./link";
import { explain, Refusal } from "./refusal";
import type { Transport } from "./transport";

const FIRST_BACKOFF_MS = 250;
const LONGEST_BACKOFF_MS = 8000;
/** A link that lasted this long was sound, so the back-off starts afresh after it. */
const SOUND_AFTER_MS = 10_000;
/** How long a request waits for a link, and the longest delay that it sits out unasked. */
const PATIENCE_MS = 10_000;
const RETRIES = 3;

type KeysOf<Union> = Union extends object ? keyof Union : never;
type ReplyKind = KeysOf<Reply>;
export type ReplyOf<Kind extends ReplyKind> = Extract<Reply, Record<Kind, unknown>>[Kind];

/** What `reply` holds, which must be of `kind`. */
export function unwrap<Kind extends ReplyKind>(reply: Reply, kind: Kind): ReplyOf<Kind> {
  if (typeof reply === "object" && kind in reply) {
    return (reply as Extract<Reply, Record<Kind, unknown>>)[kind];
  }
  throw new Error("The server gave an answer that this page does not understand.");
}

function carriesSecret(request: Request): boolean {
  const kinds = ["register", "log_in", "change_password", "create_token"];
  return typeof request === "object" && kinds.some((kind) => kind in request);
}

/** Whoever signs in on each new link. */
export interface Authenticator {
  /** Runs before anyone else may use `link`. If it throws, the link is given up. */
  greet(link: Link): Promise<void>;
  /** The server ended a link on purpose. */
  dismissed(goodbye: Refusal): void;
}

export class Connection {
  /** The greeted link, if there is one. What lasts only as long as a link watches this. */
  readonly link = signal<Link | null>(null);
  readonly roundTripMs = signal<number | null>(null);
  /** Whether the latest link, or the latest attempt at one, has failed. */
  readonly lost = signal(false);
  /** Why no further attempt is made. */
  readonly givenUp = signal<string | null>(null);
  private readonly listeners = new Set<(message: ServerMessage) => void>();
  private restarting = false;
  private wake = () => {};

  /** `isSafe` says whether passwords and members' tokens may go to the node last dialled. */
  constructor(
    private readonly dial: () => Promise<Transport>,
    readonly isSafe: () => boolean = () => false,
  ) {}

  async run(authenticator: Authenticator): Promise<void> {
    let backoffMs = FIRST_BACKOFF_MS;
    while (this.givenUp.peek() === null) {
      const startedMs = performance.now();
      const goodbye = await this.serve(authenticator).catch(() => null);
      const lastedMs = this.link.peek() ? performance.now() - startedMs : 0;
      const redirected = this.link.peek()?.redirected;
      this.link.value = null;
      this.roundTripMs.value = null;
      if (this.restarting || redirected) {
        this.restarting = false;
        continue;
      }
      this.lost.value = true;
      if (goodbye?.reason === "version") this.givenUp.value = explain(goodbye);
      else if (goodbye) authenticator.dismissed(goodbye);
      if (lastedMs >= SOUND_AFTER_MS) backoffMs = FIRST_BACKOFF_MS;
      // The jitter keeps a restarted server from meeting all its clients at once.
      const waitMs = Math.max(goodbye?.retryAfterMs ?? 0, backoffMs * (0.5 + Math.random() / 2));
      await new Promise<void>((resolve) => {
        this.wake = resolve;
        setTimeout(resolve, waitMs);
      });
      backoffMs = Math.min(backoffMs * 2, LONGEST_BACKOFF_MS);
    }
  }

  /** Replaces the link with a new one, which is greeted anew. */
  restart(): void {
    const link = this.link.peek();
    this.restarting = link !== null;
    this.link.value = null;
    link?.close();
    this.hurry();
  }

  /** Cuts the wait before the next attempt short. */
  hurry(): void {
    this.wake();
  }

  /** Calls `listener` with each message that answers no request, until the result is called. */
  listen(listener: (message: ServerMessage) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** Waits a little for a link if need be, and repeats the request if the server invites that. */
  async ask(request: Request): Promise<Reply> {
    for (let retries = RETRIES; ; retries--) {
      try {
        const link = this.link.peek() ?? (await this.ready());
        // A form may have been filled in while the page was at another node.
        if (carriesSecret(request) && !this.isSafe())
          throw new Error("This connection is not private.");
        return await link.ask(request);
      } catch (error) {
        const waitMs = error instanceof Refusal ? error.retryAfterMs : null;
        if (waitMs === null || waitMs > PATIENCE_MS || retries === 0) throw error;
        await new Promise((resolve) => setTimeout(resolve, waitMs));
      }
    }
  }

  async get<Kind extends ReplyKind>(kind: Kind, request: Request): Promise<ReplyOf<Kind>> {
    return unwrap(await this.ask(request), kind);
  }

  async ready(): Promise<Link> {
    let stop = () => {};
    const linked = new Promise<Link>((resolve) => {
      stop = this.link.subscribe((link) => link && resolve(link));
    });
    const link = await within(PATIENCE_MS, linked, stop);
    stop();
    return link;
  }

  private async serve(authenticator: Authenticator): Promise<Refusal | null> {
    const link = new Link(await this.dial(), {
      message: (message) => {
        for (const listener of this.listeners) listener(message);
      },
      roundTrip: (ms) => {
        this.roundTripMs.value = ms;
      },
    });
    try {
      await authenticator.greet(link);
      this.lost.value = false;
      this.link.value = link;
    } catch (error) {
      link.close(error instanceof Refusal ? error : null);
    }
    return link.ended;
  }
}
