//! Lets days pass, by moving all that is stored into the past while the server is stopped.

use std::time::Duration;

use crate::support::{Db, Rig};

const DAY_MS: u64 = 86_400_000;
/// Each table's times, days and milliseconds.
const DATED: [(&str, &str); 10] = [
    ("players", "created_at"),
    ("matches", "created_at started_at ended_at"),
    ("seats", "seated_at first_move_at retired_at"),
    ("letters", "at expires_at settled_at"),
    ("milestones", "asked_at started_at moved_at finished_at finished_again_at"),
    ("player_visits", "day began_ms ended_ms next_ms"),
    ("player_waits", "day began_ms ended_ms"),
    ("visit_days", "first_day"),
    ("player_days", "day"),
    ("seat_tallies", "day"),
];

/// A scripted day must lie within a real one.
pub async fn avoid_midnight() {
    let left_ms = DAY_MS - bastide_store::now_ms() % DAY_MS;
    if left_ms < 180_000 {
        tokio::time::sleep(Duration::from_millis(left_ms + 100)).await;
    }
}

pub async fn pass_days(rig: Rig, days: u64) -> Rig {
    let moving = async |db: &Db| {
        let earlier = |column: &str| match (column.rsplit('_').next().unwrap(), db.url.is_some()) {
            ("ms", _) => format!("{column} = {column} - {}", days * DAY_MS),
            (_, true) => format!("{column} = {column} - interval '{} hours'", 24 * days),
            ("day", false) => format!("{column} = date({column}, '-{days} days')"),
            _ => {
                format!("{column} = strftime('%Y-%m-%dT%H:%M:%f+00:00', {column}, '-{days} days')")
            }
        };
        for (table, columns) in DATED {
            let changes = Vec::from_iter(columns.split(' ').map(earlier)).join(", ");
            db.execute(&format!("UPDATE {table} SET {changes}")).await;
        }
    };
    rig.restart(moving).await
}
