//! Answers the admins' Insights pages. Each chart is one query on the documented views, which is shown with it.

mod queries;

use bastide_protocol::api::{Chart, ChartColumn, Charts, Topic, Who};
use chrono::NaiveDate;
use futures_util::{StreamExt, TryStreamExt, stream};
use serde_json::Value;

use self::queries::Query;
use crate::{BROWSING_CONNECTIONS, Store, column::word};

/// Thirteen years of days.
const MOST_ROWS: usize = 5000;

/// What the charts count.
#[derive(Clone, Copy, Debug)]
pub struct Selection<'a> {
    /// The first and the last day, in UTC.
    pub days: [NaiveDate; 2],
    /// Whose play.
    pub who: Who,
    /// One game, or all.
    pub game: Option<&'a str>,
}

impl Selection<'_> {
    /// A query with this in the places of `{who}`, `{days}` and `{game}`.
    fn fill(&self, sql: &str) -> String {
        let [from, to] = self.days;
        let game = self.game.map(|game| format!(" AND game = '{}'", game.replace('\'', "''")));
        (sql.replace("{who}", &format!("who = '{}'", word(self.who))))
            .replace("{days}", &format!("BETWEEN '{from}' AND '{to}'"))
            .replace("{game}", &game.unwrap_or_default())
    }
}

impl Store {
    async fn chart(&self, query: &Query, selection: Selection<'_>) -> sqlx::Result<Chart> {
        let (mut db, sql) = (self.browser.snapshot().await?, selection.fill(query.sql));
        if !self.browser.is_sqlite() {
            // Unlike a listing, a chart does well to read a whole table.
            db.run("SET LOCAL enable_seqscan = on", &[]).await?;
        }
        let (_, rows) = db.cells(format!("{sql} LIMIT {}", MOST_ROWS + 1)).await?;
        db.commit().await?;
        let column = |&(name, unit): &(&str, _)| ChartColumn {
            name: name.into(),
            unit,
            drawn: query.drawn.contains(&name),
        };
        Ok(Chart {
            name: query.name.into(),
            question: query.question.into(),
            note: query.note.into(),
            sql,
            drawing: query.drawing,
            columns: query.columns.iter().map(column).collect(),
            cut: rows.len() > MOST_ROWS,
            rows: (rows.into_iter().take(MOST_ROWS))
                .map(|row| row.into_iter().map(Value::from).collect())
                .collect(),
        })
    }

    /// The charts of a page. It leaves one of the connections for browsing to others.
    pub async fn charts(&self, topic: Topic, selection: Selection<'_>) -> sqlx::Result<Charts> {
        let charts =
            Vec::from_iter(queries::of(topic).iter().map(|query| self.chart(query, selection)));
        let charts = stream::iter(charts).buffered(BROWSING_CONNECTIONS - 1).try_collect().await?;
        let [from, to] = selection.days.map(|day| day.to_string());
        Ok(Charts { from, to, charts })
    }
}
