//! The API of the admins' Insights pages.

use axum::{Json, extract::State};
use bastide_protocol::{
    Reason, Rejection,
    api::{Charts, Topic, Who},
};
use bastide_store::Selection;
use chrono::{Datelike, Days, NaiveDate, Utc};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    extract::{Answer, Asked, Shared},
    routes::{Access, Routes},
};

/// Without a first day, so many are counted.
const DAYS: u64 = 30;

pub(super) fn add_routes(routes: &mut Routes) {
    routes.section("Insights", Access::Admins);
    routes.add(
        "GET /admin/insights/{topic}",
        "Charts for a range of days, each with its SQL",
        charts,
    );
}

#[derive(Deserialize, JsonSchema)]
struct ChartQuery {
    /// The first day, in UTC, as in `2027-01-31`. By default 30 days are counted.
    from: Option<String>,
    /// The last day. By default it is today.
    to: Option<String>,
    #[serde(default)]
    who: Who,
    /// `balance` needs one. Without one, `queue` counts all games.
    game: Option<String>,
}

fn day(name: &str, text: Option<String>) -> Result<Option<NaiveDate>, Rejection> {
    let read = |text: String| {
        let day = text.parse().ok().filter(|it: &NaiveDate| (1970..=9999).contains(&it.year()));
        day.ok_or_else(|| {
            Reason::Invalid.because(format_args!("{name} must be a date such as 2027-01-31"))
        })
    };
    text.map(read).transpose()
}

async fn charts(
    State(http): Shared,
    Asked(topic, ChartQuery { from, to, who, game }): Asked<Topic, ChartQuery>,
) -> Answer<Charts> {
    let to = day("the last day", to)?.unwrap_or_else(|| Utc::now().date_naive());
    let from = day("the first day", from)?.unwrap_or(to - Days::new(DAYS - 1));
    if from > to {
        return Err(Reason::Invalid.because("the first day is after the last").into());
    }
    match &game {
        Some(game) => drop(http.matches.games.rules(game)?),
        None if topic == Topic::Balance => {
            return Err(Reason::Invalid.because("balance is that of one game; give `game`").into());
        }
        None => {}
    }
    let selection = Selection { days: [from, to], who, game: game.as_deref() };
    Ok(Json(http.store.charts(topic, selection).await?))
}
