//! What an analyst finds in SQL.

use std::collections::BTreeSet;

use bastide_carcassonne::Carcassonne;
use bastide_motocross::Motocross;
use bastide_protocol::Game;
use bastide_urban::Urban;
use serde_json::{Value, json};
use sqlx::{AssertSqlSafe, Connection, PgConnection};

use crate::support::{
    Db, Rig, on_each_database,
    process::{fail, succeed},
    take_turn,
};

on_each_database!(the_manuals_queries_all_answer_and_the_views_add_up);

const MANUAL: &str = include_str!("../../docs/analytics.md");

fn queries() -> impl Iterator<Item = &'static str> {
    MANUAL.split("```sql\n").skip(1).map(|block| block.split("```").next().unwrap())
}

/// Each view in the manual's table, with the columns that it names there.
fn views() -> impl Iterator<Item = (&'static str, Vec<&'static str>)> {
    let section = MANUAL.split("## ").find(|it| it.starts_with("Views")).unwrap();
    section.lines().filter(|line| line.starts_with("| `")).map(|line| {
        let columns = line.rsplit('|').nth(1).unwrap().split('`').skip(1).step_by(2);
        (line.split('`').nth(1).unwrap(), columns.collect())
    })
}

async fn the_manuals_queries_all_answer_and_the_views_add_up(db: Db) {
    succeed(&db, &["match", "carcassonne", "--bots", "invader,builder", "--games", "3"]).await;
    let roam = "match urban --fast --seed 1 --bots killer,killer --set scenario=roam --set citizens=50 --set time_limit_s=60";
    succeed(&db, &roam.split(' ').collect::<Vec<_>>()).await;
    db.execute(
        "INSERT INTO player_days SELECT game, '2001-01-01', player_id, filed_at FROM player_days WHERE game = 'urban';
         INSERT INTO player_days SELECT 'urban', '2001-01-08', min(player_id), min(filed_at) FROM player_days WHERE game = 'urban'",
    )
    .await;

    assert!(queries().count() >= 12 && views().count() == 11);
    let described =
        views().map(|(view, columns)| format!("SELECT game, {} FROM {view}", columns.join(", ")));
    for query in queries().map(String::from).chain(described) {
        assert_ne!(db.rows(&query).await, json!([]), "{query}");
    }

    let own = async |columns: &str, view: &str| {
        db.rows(&format!("SELECT {columns} FROM {view} WHERE player = 'invader'")).await
    };
    let (logged, wins, firsts) = (
        db.count("actions WHERE player_id = 1").await,
        db.count("seats WHERE player_id = 1 AND outcome = 'won'").await,
        db.count("seats WHERE player_id = 1 AND rank = 1").await,
    );
    assert_eq!(
        own("matches, wins, actions, type", "player_summary").await,
        json!([[3, wins, logged, "invader"]])
    );
    assert_eq!(own("count(*), sum(won)", "match_results").await, json!([[3, wins]]));
    assert_eq!(
        own("opponent, wins + draws, wins + draws + losses", "head_to_head").await,
        json!([["builder", firsts, 3]])
    );
    assert_eq!(own("sum(times)", "action_transitions").await, json!([[logged - 3]]));
    assert_eq!(db.count("rating_history h JOIN ratings r USING (player_id, game) WHERE h.rating_after = r.rating").await, 2);
    for row in own("match_id, actions", "action_sequences").await.as_array().unwrap() {
        let sql = format!(
            "SELECT action FROM actions WHERE match_id = '{}' AND player_id = 1 ORDER BY number",
            row[0].as_str().unwrap()
        );
        let in_order = row[1].as_str().unwrap().split(' ').map(|name| json!([name]));
        assert_eq!(Value::from_iter(in_order), db.rows(&sql).await);
    }
    let early =
        "SELECT players, new_players FROM daily_activity WHERE day < '2002-01-01' ORDER BY day";
    assert_eq!(db.rows(early).await, json!([[2, 2], [1, 0]]));
    assert_eq!(
        db.rows("SELECT first_day, who, share FROM retention WHERE days_later = 7").await,
        json!([["2001-01-01", "bots", 0.5]])
    );
}

#[test]
fn the_manual_explains_every_action_of_every_game_and_no_other() {
    for (heading, alphabet) in [
        ("Carcassonne", Carcassonne::ACTIONS),
        ("Motocross", Motocross::ACTIONS),
        ("Urban", Urban::ACTIONS),
    ] {
        let section = MANUAL.split("## ").find(|it| it.starts_with(heading)).unwrap();
        let explained: BTreeSet<_> = section.split('`').skip(1).step_by(2).collect();
        assert_eq!(explained, alphabet.iter().copied().collect());
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[ignore = "needs Postgres's programs, or DATABASE_URL"]
async fn an_analyst_reads_the_views_but_no_secret_and_writes_nothing() {
    let rig = Rig::start(Db::postgres().await).await;
    let (db, mut duel) = (&rig.db, rig.duel().await);
    take_turn(&mut duel.tables[0]).await;
    let role = format!("analyst_{}", std::process::id());
    let password = succeed(db, &["admin", "analyst", &role]).await.0;
    assert_eq!(succeed(db, &["admin", "analyst", &role]).await.0, "");
    let mut url = url::Url::parse(db.url.as_deref().unwrap()).unwrap();
    let owner = url.username().to_string();
    url.set_username(&role).and(url.set_password(Some(password.trim()))).unwrap();
    let mut analyst = PgConnection::connect(url.as_str()).await.unwrap();
    let mut ask = async |sql: &str| {
        sqlx::raw_sql(AssertSqlSafe(sql)).fetch_all(&mut analyst).await.map(|rows| rows.len())
    };

    for query in queries().map(String::from).chain(views().map(|(view, _)| format!("TABLE {view}")))
    {
        ask(&query).await.unwrap();
    }
    assert_eq!(ask("SELECT 1 FROM matches WHERE seed IS NULL").await.unwrap(), 1);
    assert_eq!(ask("TABLE match_logs").await.unwrap(), 0, "the match is running");
    ask("SET default_transaction_read_only = off").await.unwrap();
    let hidden =
        "passwords tokens match_secrets commands snapshots reels action_batches chat letters";
    let reads = hidden.split(' ').map(|table| format!("TABLE {table}"));
    for sql in reads.chain(["UPDATE players SET admin = TRUE".into(), "DELETE FROM actions".into()])
    {
        assert!(ask(&sql).await.unwrap_err().to_string().contains("permission denied"), "{sql}");
    }
    assert!(fail(db, &["admin", "analyst", &owner]).await.contains("which no analyst may"));
    assert!(
        fail(db, &["admin", "analyst", "a\"; DROP TABLE players; --"])
            .await
            .contains("small letters")
    );
    db.execute(&format!("DROP OWNED BY {role}; DROP ROLE {role}")).await;
}

#[tokio::test]
async fn no_cell_of_a_csv_runs_in_a_spreadsheet_whatever_it_splits_at() {
    let rig = Rig::start(Db::sqlite()).await;
    let query = "SELECT '=1+1' AS \"@a\", ' +2' AS b, 'x;-3' AS c, -4 AS d";
    let (csv, _) = succeed(&rig.db, &["sql", query, "--format", "csv"]).await;
    assert_eq!(csv, "'@a,b,c,d\n'=1+1,' +2,x;'-3,-4\n");
}
