//! What admins list and search, players' reports to them, and the log of what they do.

mod actions;
mod chat;
mod players;
mod reports;
mod uploads;

pub use actions::NewAction;
use bastide_protocol::{Player, PlayerId, api::Page};
use sqlx::AssertSqlSafe;

use crate::{
    Store,
    column::variant,
    db::{Param, Row},
    names::unaccented,
};

/// The most items on a page.
pub const PAGE_ITEMS: usize = 50;
/// No index finds a part of a text, so one request reads at most so many batches of so many rows.
const SEARCHED: [usize; 2] = [25, 2000];

/// Which page of a listing is wanted.
#[derive(Clone, Copy, Default)]
pub struct Paging<'a> {
    /// Only the items that have this in their names or their text, in any letter case and with any accents.
    pub search: &'a str,
    /// Only those with a lower id.
    pub before: Option<i64>,
}

/// A row's id, the text that a search looks at, and what it holds.
type Listed<T> = (i64, String, T);

/// A player from the columns of an outer join.
fn joined(
    id: Option<i64>,
    name: Option<String>,
    kind: Option<String>,
) -> sqlx::Result<Option<Player>> {
    let read = |((id, name), kind): ((i64, _), _)| {
        Ok(Player { id: PlayerId(id.cast_unsigned()), name, kind: variant(kind)? })
    };
    id.zip(name).zip(kind).map(read).transpose()
}

fn folded(text: &str) -> String {
    if text.is_ascii() { text.trim().to_ascii_lowercase() } else { unaccented(text) }
}

impl Store {
    /// A page of the rows of `sql`, which takes the id to stay below as `$1`, and gives the highest first.
    async fn page<R: Row, T>(
        &self,
        (sql, params): (&str, &[&dyn Param]),
        paging: Paging<'_>,
        read: fn(R) -> sqlx::Result<Listed<T>>,
    ) -> sqlx::Result<Page<T>> {
        let (sought, mut before) = (folded(paging.search), paging.before.unwrap_or(i64::MAX));
        let batch = if sought.is_empty() { PAGE_ITEMS + 1 } else { SEARCHED[1] };
        let mut items = Vec::new();
        for _ in 0..SEARCHED[0] {
            let (sql, below) = (AssertSqlSafe(format!("{sql} LIMIT {batch}")), before);
            let params = [&[&below as &dyn Param], params].concat();
            let rows: Vec<R> = self.read().await?.all(sql, &params).await?;
            let is_last = rows.len() < batch;
            for row in rows {
                let (id, text, item) = read(row)?;
                if folded(&text).contains(&sought) {
                    if items.len() == PAGE_ITEMS {
                        return Ok(Page { items, next: Some(before.to_string()) });
                    }
                    items.push(item);
                }
                before = id;
            }
            if is_last {
                return Ok(Page { items, next: None });
            }
        }
        Ok(Page { items, next: Some(before.to_string()) })
    }
}

/// `AND COLUMN = VALUE` if there is a value, which is a number or an id and so needs no escaping.
fn only(column: &str, value: Option<impl std::fmt::Display>) -> String {
    value.map(|value| format!("AND {column} = {value}")).unwrap_or_default()
}
