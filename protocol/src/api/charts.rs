//! The charts of the admins' Insights pages.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// One of those pages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Topic {
    /// Where newcomers give up.
    Funnel,
    /// Who comes back.
    Cohorts,
    /// How long visits are, and what lag does to them.
    Visits,
    /// Waits for an opponent, and challenges.
    Queue,
    /// Whether a seat, a role or a map is favoured.
    Balance,
}

/// Whose play is counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Who {
    /// Guests and members.
    #[default]
    People,
    /// All bots.
    Bots,
}

/// `GET /api/admin/insights/TOPIC`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Charts {
    /// The first day that is counted, in UTC, as in `2027-01-31`.
    pub from: String,
    /// The last.
    pub to: String,
    /// In the order in which they are shown.
    pub charts: Vec<Chart>,
}

/// A query and its answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Chart {
    /// A word for it, fit for a file's name.
    pub name: String,
    /// What it answers.
    pub question: String,
    /// How to read it.
    pub note: String,
    /// The query, which gives the same rows in `bastide sql`.
    pub sql: String,
    /// How it is drawn.
    pub drawing: Drawing,
    /// Those whose unit is `label` come first, and together name a row.
    pub columns: Vec<ChartColumn>,
    /// A value for each column, or null where there is none.
    #[ts(type = "Array<Array<string | number | null>>")]
    pub rows: Vec<Vec<serde_json::Value>>,
    /// Whether the query has more rows than these.
    pub cut: bool,
}

/// How a chart is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Drawing {
    /// A bar for each row.
    Bars,
    /// A line for each drawn column, over a first column of days or of numbers.
    Lines,
    /// A table, whose drawn columns are shaded.
    Table,
}

/// A column of a chart.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ChartColumn {
    /// Its name in the query.
    pub name: String,
    /// What its values are.
    pub unit: Unit,
    /// Whether it is drawn, and not only listed.
    pub drawn: bool,
}

/// What a chart's column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Unit {
    /// A text, a day or a number that names the row.
    Label,
    /// A whole number.
    Count,
    /// A part of 1.
    Share,
    /// A time.
    Seconds,
}
