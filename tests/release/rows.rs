//! Notes the rows of every table, to check later that all are still there.

use std::collections::HashSet;

use serde_json::Value;

use crate::{fixtures::Contents, support::Db};

/// The first cell of each row.
pub async fn texts(db: &Db, sql: &str) -> Vec<String> {
    let rows = db.rows(sql).await;
    rows.as_array().unwrap().iter().map(|row| row[0].as_str().unwrap().into()).collect()
}

pub async fn tables(db: &Db) -> Vec<String> {
    let sql = match db.url {
        Some(_) => "SELECT tablename FROM pg_tables WHERE schemaname = 'public'",
        None => "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'",
    };
    texts(db, sql).await
}

pub async fn columns(db: &Db, sql: &str) -> Vec<String> {
    let names = async |rows: bastide_store::Rows<'_>| rows.columns().to_vec();
    db.database().query(sql, names).await.expect(sql)
}

/// A condition for the rows of a table that must last. The others may be deleted.
fn lasting(table: &str, contents: &Contents) -> String {
    match table {
        // Each start gives the house bots new ones.
        "tokens" => "player_id IN (SELECT id FROM players WHERE kind <> 'house_bot')".into(),
        // The others are filed in `actions`.
        "action_batches" => "held_for IN (SELECT id FROM matches WHERE ended_at IS NULL)".into(),
        "ratings" => format!(
            "player_id IN (SELECT player_id FROM seats WHERE match_id <> '{}')",
            contents.case("never_moved")
        ),
        _ => "TRUE".into(),
    }
}

/// The columns of a table that an upgrade or further play may change, each list with a condition for
/// the rows in which it may.
fn changing(table: &str, contents: &Contents) -> Vec<(&'static str, String)> {
    let among = |column: &str, cases: &[&str]| {
        let ids: Vec<_> = cases.iter().map(|case| format!("'{}'", contents.case(case))).collect();
        format!("{column} IN ({})", ids.join(", "))
    };
    let all = || "TRUE".to_string();
    let running = || "match_id IN (SELECT id FROM matches WHERE ended_at IS NULL)".to_string();
    match table {
        "matches" => vec![
            ("unrated", among("id", &["never_moved"])),
            ("status abort_reason abort_cause ended_at seed", among("id", &["waiting"])),
        ],
        "seats" => vec![
            ("rating_before uncertainty_before rating_after uncertainty_after", all()),
            ("score", among("match_id", &["did_not_finish", "winner_of_two_resigned"])),
            ("due_at missed_turns first_move_at", running()),
            ("rank retired", among("match_id", &["winner_resigned", "winner_of_two_resigned"])),
        ],
        "ratings" => vec![("rating uncertainty matches wins", all())],
        "service_key" => vec![("https_pem", all())],
        "streams" => vec![("epoch node_id", running())],
        "snapshots" => vec![("seq post game", running())],
        "service_usage" => vec![("visits appeal", running())],
        "player_days" => vec![("filed_at", all())],
        "player_types" => vec![(
            "confidence fit doubt probabilities actions until checked_at",
            "until IS NULL".into(),
        )],
        "sequences" => vec![
            ("last_number last_ms", running()),
            ("is_due model_version type confidence fit doubt actions", all()),
        ],
        "milestones" => vec![("moved_at", "moved_at IS NULL".into())],
        _ => Vec::new(),
    }
}

/// Queries, each with rows that it must go on giving.
#[derive(Default)]
pub struct Noted(Vec<(String, Value)>);

impl Noted {
    /// Every cell that may not change.
    pub async fn cells(db: &Db, contents: &Contents) -> Self {
        let mut noted = Self::default();
        for table in tables(db).await {
            let (lasting, changing) = (lasting(&table, contents), changing(&table, contents));
            let mut fixed = columns(db, &format!("SELECT * FROM {table}")).await;
            let mut loose = Vec::new();
            for (names, rows) in changing {
                let is_named = |column: &mut String| names.split(' ').any(|it| it == column);
                loose.push((fixed.extract_if(.., is_named).collect::<Vec<_>>(), rows));
            }
            noted.note(db, &table, &fixed, &lasting).await;
            for (columns, rows) in loose {
                let columns = [fixed.clone(), columns].concat();
                noted.note(db, &table, &columns, &format!("{lasting} AND NOT ({rows})")).await;
            }
        }
        noted
    }

    /// The key of every row of an SQLite file. Keys read the same on both kinds of database.
    pub async fn keys(db: &Db, contents: &Contents) -> Self {
        let mut noted = Self::default();
        for table in tables(db).await {
            let key = format!("SELECT name FROM pragma_table_info('{table}') WHERE pk > 0");
            noted.note(db, &table, &texts(db, &key).await, &lasting(&table, contents)).await;
        }
        noted
    }

    async fn note(&mut self, db: &Db, table: &str, columns: &[String], condition: &str) {
        let sql = format!("SELECT {} FROM {table}", columns.join(", "));
        let rows = db.rows(&format!("{sql} WHERE {condition}")).await;
        self.0.push((sql, rows));
    }

    pub async fn assert_all_are_in(&self, db: &Db) {
        let mut faults = Vec::new();
        for (sql, before) in &self.0 {
            let (before, now) = (before.as_array().unwrap(), db.rows(sql).await);
            let now: HashSet<_> = now.as_array().unwrap().iter().collect();
            let lost: Vec<_> = before.iter().filter(|row| !now.contains(row)).collect();
            if let Some(first) = lost.first().map(ToString::to_string) {
                let (lost, all) = (lost.len(), before.len());
                faults.push(format!("{sql}: {lost} of {all}, such as {first:.300}"));
            }
        }
        assert!(faults.is_empty(), "rows are lost or changed:\n{}", faults.join("\n"));
    }
}
