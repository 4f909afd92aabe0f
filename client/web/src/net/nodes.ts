// Chooses the cluster's node that this page uses. At first it is the one that served it.

/** Each node has this long to answer before the next is asked too. */
const HEAD_START_MS = 250;

class Nodes {
  /** `HOST:PORT` of each, as the server last named them. */
  known: string[] = [];
  private chosen: string | null = null;
  private preferred: string | null = null;

  get origin(): URL {
    return originOf(this.chosen ?? location.host);
  }

  /** The next choice begins with this node. */
  prefer(host: string): void {
    this.preferred = host;
  }

  /** Chooses the first node at which `ask` succeeds, and gives what that gave. */
  async choose<T>(ask: (origin: URL) => Promise<T>): Promise<T> {
    const hosts = this.candidates();
    let settled = false;
    const attempts = hosts.map(async (host, place) => {
      if (place > 0) await new Promise((resolve) => setTimeout(resolve, place * HEAD_START_MS));
      if (settled) throw new Error("Another node has answered.");
      return { host, answer: await ask(originOf(host)) };
    });
    const { host, answer } = await Promise.any(attempts).catch((all: AggregateError) => {
      throw all.errors[0];
    });
    settled = true;
    this.chosen = host;
    return answer;
  }

  /** The node in use comes last, since a choice is made when that has failed. */
  private candidates(): string[] {
    const last = this.origin.host;
    const others = this.known.filter((host) => host !== last);
    const turn = Math.floor(Math.random() * others.length);
    const first = this.preferred ? [this.preferred] : [];
    this.preferred = null;
    const rest = [...others.slice(turn), ...others.slice(0, turn), last, location.host];
    return [...new Set([...first, ...rest])];
  }
}

function originOf(host: string): URL {
  return new URL(`${location.protocol}//${host}`);
}

export const nodes = new Nodes();
