// The pages `/insights/admin/TOPIC`: the admins' charts.
import { LogIn } from "../account/forms";
import { InsecureNotice } from "../account/insecure-notice";
import { chosenGame } from "../catalogue/games";
import { FilterCard } from "../insights/chart-filters";
import { InsightsTabs } from "../insights/tabs";
import { TopicCharts } from "../insights/topic-charts";
import { ABOUT, filtersFor } from "../insights/topics";
import { account, connection, safe } from "../state/client";
import type { ChartsRoute } from "../state/route";
import { Action } from "../widgets/action";
import { PendingPage } from "../widgets/loading";
import { useTitle } from "../widgets/title";
import "../insights/insights.css";

export function ChartsPage({ route: { topic, filters: asked } }: { route: ChartsRoute }) {
  useTitle(`${ABOUT[topic].title} · Insights`);
  if (!account.player.value && !connection.link.value) return <PendingPage />;
  if (!account.admin.value) return <Refused />;
  const filters = filtersFor(topic, asked, chosenGame.value?.name ?? null);
  return (
    <main class="page insights">
      <InsightsTabs topic={topic} filters={filters} />
      <FilterCard topic={topic} filters={filters} />
      <TopicCharts topic={topic} filters={filters} />
    </main>
  );
}

/** The form is here, so that an admin who logs in is still at the link that they followed. */
function Refused() {
  const kind = account.player.value?.kind;
  const [member, guest] = [kind === "member", kind === "guest"];
  return (
    <main class="page single-form">
      <section class="card">
        <h1>Insights for admins</h1>
        <p class="quiet">
          Only an admin may see these charts.{" "}
          {member
            ? "If you have an admin's account, log out to use it."
            : "If you are one, log in."}
        </p>
        <div class="buttons">
          <a class="button" href="/insights">
            To the player types
          </a>
          {member && <Action run={() => account.logOut()}>Log out</Action>}
        </div>
      </section>
      {!member && (safe.value ? <LogIn guest={guest} /> : <InsecureNotice guest={guest} />)}
    </main>
  );
}
