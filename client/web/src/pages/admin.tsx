// The page `/admin`: the console, with an address for each of its tabs.
import type { ComponentType } from "preact";
import { Chat } from "../console/chat";
import { Invitations } from "../console/invitations";
import { Log } from "../console/log";
import { Maps } from "../console/maps";
import { Matches } from "../console/matches";
import { Cluster } from "../console/nodes";
import { Notice } from "../console/notice";
import { Players } from "../console/players";
import { Reports } from "../console/reports";
import { account, connection } from "../state/client";
import { CONSOLE_TABS, type ConsoleRoute, type ConsoleTab, consolePath } from "../state/route";
import { ErrorPage } from "../widgets/error-page";
import { PendingPage } from "../widgets/loading";
import { useTitle } from "../widgets/title";
import "../console/console.css";

const TABS: Record<ConsoleTab, { title: string; Tab: ComponentType<{ route: ConsoleRoute }> }> = {
  reports: { title: "Reports", Tab: Reports },
  players: { title: "Players", Tab: Players },
  matches: { title: "Matches", Tab: Matches },
  chat: { title: "Chat", Tab: Chat },
  invitations: { title: "Invitations", Tab: Invitations },
  maps: { title: "Maps and tracks", Tab: Maps },
  notice: { title: "Notice", Tab: Notice },
  log: { title: "Log", Tab: Log },
  nodes: { title: "Nodes", Tab: Cluster },
};

export function AdminPage({ route }: { route: ConsoleRoute }) {
  const { title, Tab } = TABS[route.tab];
  useTitle(`${title} · Admin console`);
  if (!account.player.value && !connection.link.value) return <PendingPage />;
  if (!account.admin.value) {
    return <ErrorPage title="Admin console">Only an admin may use the console.</ErrorPage>;
  }
  return (
    <main class="page console">
      <nav class="page-tabs" aria-label="Admin console">
        {CONSOLE_TABS.map((tab) => (
          <a
            key={tab}
            href={consolePath(tab)}
            aria-current={tab === route.tab ? "page" : undefined}
          >
            {TABS[tab].title}
          </a>
        ))}
      </nav>
      <Tab key={route.id} route={route} />
    </main>
  );
}
