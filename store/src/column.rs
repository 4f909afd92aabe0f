//! The protocol's values as columns, and back.

use std::str::FromStr;

use bastide_protocol::{Player, PlayerId, PlayerKind, api::Who};
use chrono::{DateTime, NaiveDate, SecondsFormat, SubsecRound, Utc};
use serde::{Serialize, de::DeserializeOwned};

pub(crate) type Time = DateTime<Utc>;

/// To the millisecond, which the wire and both databases keep exactly.
pub(crate) fn now() -> Time {
    Utc::now().trunc_subsecs(3)
}

pub(crate) fn time(ms: u64) -> Time {
    DateTime::from_timestamp_millis(int(ms)).unwrap_or_default()
}

/// A time within JSON, as sqlx writes times, since SQLite compares them as text.
pub(crate) fn time_text(ms: u64) -> Option<String> {
    Some(DateTime::from_timestamp_millis(int(ms))?.to_rfc3339_opts(SecondsFormat::AutoSi, false))
}

/// The day in UTC.
pub(crate) fn day(ms: u64) -> NaiveDate {
    time(ms).date_naive()
}

/// The column `who`.
pub(crate) fn who(kind: PlayerKind) -> String {
    word(if kind.is_bot() { Who::Bots } else { Who::People })
}

pub(crate) fn millis(time: Time) -> u64 {
    time.timestamp_millis().try_into().unwrap_or_default()
}

/// SQL has no unsigned numbers. One past `i64::MAX` is stored negative, and reads back whole.
pub(crate) fn int(number: impl Into<u64>) -> i64 {
    number.into().cast_signed()
}

/// The name that a plain variant has on the wire.
pub(crate) fn word(variant: impl Serialize) -> String {
    serde_json::to_value(variant).and_then(serde_json::from_value).unwrap_or_default()
}

pub(crate) fn variant<T: DeserializeOwned>(word: String) -> sqlx::Result<T> {
    serde_json::from_value(word.into()).map_err(damaged)
}

pub(crate) fn parse<T: FromStr<Err: std::error::Error + Send + Sync + 'static>>(
    text: String,
) -> sqlx::Result<T> {
    text.parse().map_err(damaged)
}

pub(crate) fn damaged(cause: impl std::error::Error + Send + Sync + 'static) -> sqlx::Error {
    sqlx::Error::Decode(Box::new(cause))
}

row! {
    /// The columns `player_id`, `name` and `kind` of a query.
    pub(crate) struct PlayerRow {
        player_id: i64,
        name: String,
        kind: String,
    }
}

impl PlayerRow {
    pub fn read(self) -> sqlx::Result<Player> {
        let id = PlayerId(self.player_id.cast_unsigned());
        Ok(Player { id, name: self.name, kind: variant(self.kind)? })
    }
}
