// The page's one connection, and all that hangs on it.

import { signal } from "@preact/signals";
import type { ServerInfo } from "../generated/protocol";
import { fetchServer } from "../net/api";
import { Connection } from "../net/connection";
import { Dialer } from "../net/dialer";
import { nodes } from "../net/nodes";
import { Account } from "./account";
import { Inbox } from "./inbox";
import { Queue } from "./queue";
import { matchPath, navigate } from "./route";

const dialer = new Dialer();

export const server = signal<ServerInfo | null>(null);
export const connection = new Connection(async () => {
  // Fetched for every attempt, because the certificates are renewed while a page stays open.
  server.value = await nodes.choose(fetchServer);
  return dialer.dial(server.value.certificate_hashes);
});
export const account = new Account(connection, () => server.peek()?.guests ?? false);
export const inbox = new Inbox(connection);
export const queue = new Queue(connection, (id) => navigate(matchPath(id, null)));

export function startClient(): void {
  account.token.watch(() => connection.restart());
  addEventListener("online", () => connection.hurry());
  document.addEventListener("visibilitychange", () => connection.hurry());
  connection.run(account);
}
