// Creates the page's one connection, with the account, overview, inbox and queue that use it.
import { computed, signal } from "@preact/signals";
import type { ServerInfo } from "../generated/protocol";
import { fetchServer, setCaller } from "../net/api";
import { Connection } from "../net/connection";
import { Dialer } from "../net/dialer";
import type { Link } from "../net/link";
import { nodes } from "../net/nodes";
import { Account } from "./account";
import { Inbox } from "./inbox";
import { News } from "./news";
import { HostNotice } from "./notice";
import { OverviewFeed } from "./overview";
import { Queue } from "./queue";
import { Revocations } from "./revocations";
import { matchPath, navigate } from "./route";

const dialer = new Dialer();

export const server = signal<ServerInfo | null>(null);
/** Whether passwords and members' tokens may travel between this page and its node. */
export const safe = computed(() => isSecureContext && server.value?.secure === true);
const dial = () => dialer.dial(server.peek()?.certificate_hashes ?? []);

export const connection = new Connection(
  async () => {
    await chooseNode();
    return dial();
  },
  () => safe.peek(),
);
export const revocations = new Revocations(connection, dial);
export const account = new Account(connection, revocations, () => server.peek()?.guests ?? false);
/** Whether the page knows yet who it is. Until then the HTTP API would take it for a stranger. */
export const identified = computed(
  () => account.player.value !== null || connection.link.value !== null || connection.lost.value,
);
/** Whether the server shows this visitor its pages. */
export const access = computed((): "granted" | "denied" | "unknown" => {
  if (server.value === null) return "unknown";
  if (!server.value.members_only) return "granted";
  if (account.player.value === null) return account.settled.value ? "denied" : "unknown";
  return server.value.games.length > 0 || connection.link.value ? "granted" : "unknown";
});
export const notice = new HostNotice(connection, () => overview.nowMs());
export const overview = new OverviewFeed(connection, account.player);
export const news = new News(overview, account.player);
export const inbox = new Inbox(connection);
export const queue = new Queue(connection, (id) => navigate(matchPath(id, null)));

/** Done for every attempt at a link, because the certificates are renewed while a page stays open. */
async function chooseNode(): Promise<void> {
  try {
    const info = await nodes.choose((origin) => fetchServer(origin));
    // Asked without a token, such a server names no games. A member's page needs them meanwhile.
    const known = info.members_only && account.player.peek() ? server.peek() : null;
    server.value = { ...info, games: known?.games ?? info.games };
  } catch (error) {
    dialer.serverUnreachable();
    throw error;
  }
}

async function greet(link: Link): Promise<void> {
  await account.greet(link);
  if (server.peek()?.members_only && account.player.peek())
    server.value = await fetchServer(nodes.origin, account.bearer());
}

async function untilIdentified(): Promise<void> {
  let stop = () => {};
  await new Promise<void>((resolve) => {
    stop = identified.subscribe((known) => known && resolve());
  });
  stop();
}

export function startClient(): void {
  setCaller({
    identified: untilIdentified,
    bearer: () => account.bearer(),
    isSafe: connection.isSafe,
  });
  account.start();
  revocations.start();
  overview.start();
  news.start();
  inbox.start();
  notice.start();
  addEventListener("online", () => connection.hurry());
  document.addEventListener("visibilitychange", () => connection.hurry());
  connection.run({ greet, dismissed: (goodbye) => account.dismissed(goodbye) });
}
