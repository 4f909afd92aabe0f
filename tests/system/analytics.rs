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

const VIEWS: &str = include_str!("../../docs/views.md");
/// Those that have rows only after what `population` does.
const LEFT_EMPTY: [&str; 6] =
    ["queue_waits", "challenges", "balance_by_role", "balance_by_map", "motocross_", "tournament_"];

fn queries() -> impl Iterator<Item = &'static str> {
    [MANUAL, VIEWS]
        .into_iter()
        .flat_map(|page| page.split("```sql\n").skip(1))
        .map(|block| block.split("```").next().unwrap())
}

/// Each view in the manual's tables, with the columns that it names there.
fn views() -> impl Iterator<Item = (&'static str, Vec<&'static str>)> {
    let tables = VIEWS.split("\n\n").filter(|it| it.starts_with("| View |"));
    tables.flat_map(str::lines).filter(|line| line.starts_with("| `")).map(|line| {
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

    let stored = match db.url {
        Some(_) => {
            "SELECT viewname::text, COALESCE(obj_description(viewname::regclass), '') FROM pg_views
                    WHERE schemaname = 'public'"
        }
        None => "SELECT name, sql FROM sqlite_schema WHERE type = 'view'",
    };
    let stored = db.rows(stored).await;
    let commented =
        stored.as_array().unwrap().iter().filter(|it| it[1].as_str().unwrap().contains("? "));
    let commented = BTreeSet::from_iter(commented.map(|it| it[0].as_str().unwrap()));
    assert_eq!(commented, views().map(|it| it.0).collect());
    assert_eq!(stored.as_array().unwrap().len(), commented.len() + ["commands", "actions"].len());
    let described =
        views().map(|(view, columns)| format!("SELECT {} FROM {view}", columns.join(", ")));
    for query in queries().map(String::from).chain(described) {
        let is_empty = db.rows(&query).await == json!([]);
        assert!(!is_empty || LEFT_EMPTY.iter().any(|it| query.contains(it)), "{query}");
    }
    check_models(&db).await;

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

async fn check_models(db: &Db) {
    for (view, keys) in [
        ("type_transitions", "game, type, state"),
        ("type_emissions", "game, type, state"),
        ("type_probabilities", "game, player_id"),
    ] {
        let wrong = format!(
            "(SELECT 1 FROM {view} GROUP BY {keys} HAVING abs(sum(probability) - 1) > 0.002) wrong"
        );
        assert_eq!(db.count(&wrong).await, 0, "{view}");
    }
    let model = include_str!("../../src/games/types/urban.json");
    let model: Value = serde_json::from_str(model).unwrap();
    let (own, action) = (&model["types"][1], model["alphabet"][2].as_str().unwrap());
    let which = format!(
        "game = 'urban' AND in_force = 1 AND type = '{}' AND state = 1",
        own["name"].as_str().unwrap()
    );
    let cell = async |sql: String| db.rows(&sql).await[0][0].as_f64().unwrap();
    for (sql, path) in [
        (format!("SELECT start FROM type_states WHERE {which}"), "/start/1"),
        (format!("SELECT stay FROM type_states WHERE {which}"), "/transition/1/1"),
        (
            format!("SELECT probability FROM type_transitions WHERE {which} AND next_state = 0"),
            "/transition/1/0",
        ),
        (
            format!("SELECT probability FROM type_emissions WHERE {which} AND action = '{action}'"),
            "/emission/1/2",
        ),
    ] {
        let expected = own["hmm"].pointer(path).unwrap().as_f64().unwrap();
        assert!((cell(sql).await / expected - 1.0).abs() < 1e-9, "{path}");
    }
    let likeliest =
        "SELECT type FROM type_probabilities WHERE player = 'invader' ORDER BY probability DESC";
    assert_eq!(db.rows(likeliest).await[0][0], "invader");
    let by_match = "match_types t JOIN action_sequences s USING (match_id, seat)
        WHERE t.game = 'carcassonne' AND t.actions = s.length";
    assert_eq!(db.count(by_match).await, 6);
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
    let hidden = "passwords tokens match_secrets commands log_entries snapshots reels action_batches chat letters";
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
