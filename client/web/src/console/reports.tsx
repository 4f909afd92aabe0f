// The console's list of players' reports.
import type { Report } from "../generated/protocol";
import { closeReport, listReports } from "../net/admin";
import type { ConsoleRoute } from "../state/route";
import { FormButton } from "../widgets/form-dialog";
import { formatMoment } from "../widgets/format";
import { NoteField } from "./fields";
import { Filter, Filters, queryOf } from "./filters";
import { contextPath, matchRecordPath, RecordLink } from "./links";
import { Listing } from "./listing";

const REFRESH_MS = 5000;
const STATES: [string, string][] = [
  ["", "Open"],
  ["closed", "Closed"],
  ["all", "Open and closed"],
];

export function Reports({ route }: { route: ConsoleRoute }) {
  const { state } = route.filters;
  const open = state === "all" ? null : String(state !== "closed");
  return (
    <section class="card">
      <h1>Reports</h1>
      <Filters route={route} label="Search the reports">
        <Filter route={route} label="State" name="state" choices={STATES} />
      </Filters>
      <Listing
        list={listReports}
        everyMs={REFRESH_MS}
        query={{ ...queryOf(route, "player"), open }}
        none={open === "true" ? "No open reports." : "No reports."}
      >
        {(report, changed) => <ReportRow key={report.id} report={report} changed={changed} />}
      </Listing>
    </section>
  );
}

function ReportRow({ report, changed }: { report: Report; changed(): void }) {
  const { id, from, about, text, match_id, chat, quote, at_ms, closed_at_ms, outcome } = report;
  return (
    <li class="stacked">
      <p>
        <RecordLink player={from} /> reports <RecordLink player={about} />{" "}
        <small class="quiet">
          #{id} · {formatMoment(at_ms)}
        </small>
      </p>
      <p>
        <bdi class="user-text">{text}</bdi>
      </p>
      {quote !== null && (
        <blockquote>
          <small class="quiet">{chat === null ? "Their letter: " : "Their line: "}</small>
          <bdi class="user-text">{quote}</bdi>
        </blockquote>
      )}
      {closed_at_ms !== null && (
        <p class="quiet">
          Closed on {formatMoment(closed_at_ms)}
          {outcome && ": "}
          <bdi class="user-text">{outcome}</bdi>
        </p>
      )}
      <div class="buttons">
        {chat !== null && (
          <a class="button small" href={contextPath(chat)}>
            In context
          </a>
        )}
        {match_id !== null && (
          <a class="button small" href={matchRecordPath(match_id)}>
            The match
          </a>
        )}
        {closed_at_ms === null && (
          <FormButton
            class="small"
            label="Close the report"
            title={`Close report #${id}`}
            verb="Close the report"
            submit={(field) => closeReport(id, field("text")).then(changed)}
          >
            <NoteField label="A note for the other admins" />
          </FormButton>
        )}
      </div>
    </li>
  );
}
