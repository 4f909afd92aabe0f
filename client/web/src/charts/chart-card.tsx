// One chart: its question and drawing, with its table, its SQL and its download.
import { useRef, useState } from "preact/hooks";
import type { Chart } from "../generated/protocol";
import { copyText } from "../widgets/clipboard";
import { count } from "../widgets/format";
import { saveFile } from "../widgets/save-file";
import { announce, attempt } from "../widgets/toasts";
import { Bars } from "./bars";
import { isEmpty, plotsOf } from "./columns";
import { toCsv } from "./csv";
import type { DayRange } from "./days";
import { Lines } from "./lines";
import { RowsTable } from "./rows-table";

interface Props {
  chart: Chart;
  range: DayRange;
  /** The name of its download. */
  file: string;
}

export function ChartCard({ chart, range, file }: Props) {
  const [tableShown, showTable] = useState(false);
  const [sqlShown, showSql] = useState(false);
  const sql = useRef<HTMLPreElement>(null);
  const empty = isEmpty(chart);
  const selectSql = () => {
    if (!sql.current) return;
    showSql(true);
    // Hidden text cannot be selected, and the copy cannot wait for the next render.
    sql.current.hidden = false;
    getSelection()?.selectAllChildren(sql.current);
  };
  const download = () => {
    saveFile(file, new Blob([toCsv(chart)], { type: "text/csv;charset=utf-8" }));
    if (chart.cut) announce(`The file has only the first ${count(chart.rows.length, "row")}.`);
  };
  return (
    <section class="card chart" aria-label={chart.question}>
      <h2>{chart.question}</h2>
      {chart.note && <p class="quiet">{chart.note}</p>}
      {empty ? (
        <p class="empty">Nothing in these days.</p>
      ) : (
        <Drawing chart={chart} range={range} />
      )}
      {chart.cut && (
        <p class="notice">
          The query has more rows than the first {chart.rows.length}, which the chart and its
          download hold. For all of them, run its SQL with <code>bastide sql --format csv</code>.
        </p>
      )}
      <div class="buttons">
        {!empty && chart.drawing !== "table" && (
          <Toggle name="table" shown={tableShown} show={showTable} />
        )}
        <Toggle name="SQL" shown={sqlShown} show={showSql} />
        <button
          type="button"
          class="small"
          onClick={() => attempt(() => copyText(chart.sql, selectSql))}
        >
          Copy SQL
        </button>
        <button type="button" class="small" onClick={download}>
          Download CSV
        </button>
      </div>
      <pre ref={sql} hidden={!sqlShown}>
        {chart.sql}
      </pre>
      {tableShown && <RowsTable chart={chart} />}
    </section>
  );
}

function Drawing({ chart, range }: Omit<Props, "file">) {
  if (chart.drawing === "table") return <RowsTable chart={chart} />;
  return (
    <>
      {plotsOf(chart).map((plot) =>
        chart.drawing === "bars" ? (
          <Bars key={plot.unit} chart={chart} plot={plot} />
        ) : (
          <Lines key={plot.unit} chart={chart} plot={plot} range={range} />
        ),
      )}
    </>
  );
}

function Toggle(props: { name: string; shown: boolean; show(shown: boolean): void }) {
  const { name, shown, show } = props;
  return (
    <button type="button" class="small" aria-expanded={shown} onClick={() => show(!shown)}>
      {shown ? "Hide" : "Show"} {name}
    </button>
  );
}
