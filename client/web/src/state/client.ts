// Creates the page's one connection, with the account, overview, inbox and queue that use it.
import { computed, signal } from "@preact/signals";
import type { ServerInfo } from "../generated/protocol";
import { fetchServer } from "../net/api";
import { Connection } from "../net/connection";
import { Dialer } from "../net/dialer";
import { nodes } from "../net/nodes";
import { Account } from "./account";
import { Inbox } from "./inbox";
import { News } from "./news";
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
    // Fetched for every attempt, because the certificates are renewed while a page stays open.
    server.value = await nodes.choose(fetchServer);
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
export const overview = new OverviewFeed(connection, account.player);
export const news = new News(overview, account.player);
export const inbox = new Inbox(connection);
export const queue = new Queue(connection, (id) => navigate(matchPath(id, null)));

export function startClient(): void {
  account.start();
  revocations.start();
  overview.start();
  news.start();
  inbox.start();
  addEventListener("online", () => connection.hurry());
  document.addEventListener("visibilitychange", () => connection.hurry());
  connection.run(account);
}
