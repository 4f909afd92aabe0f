//! Scripted players with planted habits play through a server for four days. The views must show those habits.

mod calendar;
mod first_day;
mod games;
mod later_days;

use serde_json::{Value, json};

use crate::support::{Db, Rig, User, on_each_database, process::succeed};

on_each_database!(the_views_show_the_planted_habits_until_they_are_erased_or_too_old);

#[track_caller]
fn assert_near(value: &Value, range: std::ops::Range<f64>) {
    assert!(value.as_f64().is_some_and(|it| range.contains(&it)), "{value} is not in {range:?}");
}

async fn the_views_show_the_planted_habits_until_they_are_erased_or_too_old(db: Db) {
    calendar::avoid_midnight().await;
    let rig = Rig::start(db).await;
    let users = first_day::play(&rig).await;
    let rig = calendar::pass_days(rig, 1).await;
    first_day::check(&rig.db).await;
    let lengths = later_days::second(&rig, &users).await;
    let rig = calendar::pass_days(rig, 2).await;
    later_days::fourth(&rig, &users).await;
    let rig = rig.restart(async |_| {}).await;
    later_days::check(&rig.db, &users, lengths).await;
    check_charts(&rig, &users[0]).await;
    check_forgetting(rig, &users).await;
}

/// A page's rows are those of its SQL.
async fn check_charts(rig: &Rig, player: &User) {
    let admin = rig.member("grant", "Root").await;
    let first_day =
        rig.db.rows("SELECT min(day) FROM funnel").await[0][0].as_str().unwrap().to_owned();
    let mut charts = serde_json::Map::new();
    for topic in ["funnel", "cohorts", "visits", "queue", "balance"] {
        let route = format!("GET /admin/insights/{topic}?game=carcassonne&to={first_day}");
        assert_eq!(rig.call(&route, Some(&player.token), Value::Null).await.0, 403);
        for chart in rig.done(&route, &admin, Value::Null).await["charts"].as_array().unwrap() {
            let sql = chart["sql"].as_str().unwrap();
            assert_eq!(chart["rows"], rig.db.rows(sql).await, "{sql}");
            let names =
                chart["columns"].as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap());
            let header = async |rows: bastide_store::Rows<'_>| rows.columns().to_vec();
            assert_eq!(rig.db.database().query(sql, header).await.unwrap(), Vec::from_iter(names));
            charts.insert(chart["name"].as_str().unwrap().into(), chart["rows"].clone());
        }
    }
    let column = |chart: &str, at: usize| {
        Vec::from_iter(
            charts[chart].as_array().unwrap().iter().map(|row| row[at].as_f64().unwrap()),
        )
    };
    assert_eq!(column("funnel", 1), [26.0, 24.0, 21.0, 18.0, 16.0, 14.0, 8.0]);
    assert_eq!(column("returns", 1), [0.25, 0.0, 0.125]);
    assert_eq!(column("visits", 1), [24.0]);
    assert_eq!(column("balance_by_seat", 3), [0.7273, 0.2727]);
    for query in
        ["funnel?from=2027-02-30", "funnel?from=2027-01-02&to=2027-01-01", "balance", "joy"]
    {
        let route = format!("GET /admin/insights/{query}");
        assert_eq!(rig.call(&route, Some(&admin.token), Value::Null).await.0, 400, "{query}");
    }
}

async fn check_forgetting(mut rig: Rig, users: &[User]) {
    let facts = async |db: &Db, condition: &str| {
        let mut counts = Vec::new();
        for view in ["visits", "queue_waits", "challenges", "newcomers"] {
            counts.push(db.count(&format!("{view} WHERE {condition}")).await);
        }
        counts
    };
    // One who is still connected must not come back with the end of that visit.
    let erased = rig.again(&users[first_day::CHALLENGER]).await;
    let own = format!("player_id = {}", erased.id);
    assert!(!facts(&rig.db, &own).await.contains(&0));
    succeed(&rig.db, &["admin", "erase", &format!("#{}", erased.id)]).await;
    erased.close().await;
    rig = rig.restart(async |_| {}).await;
    assert_eq!(facts(&rig.db, &own).await, [0; 4]);
    assert_eq!(rig.db.count(&format!("visit_days WHERE {own}")).await, 0);

    let totals =
        "SELECT (SELECT sum(players) FROM cohorts), (SELECT sum(finished_two) FROM funnel),
        (SELECT sum(wins) FROM balance)";
    let before = rig.db.rows(totals).await;
    let first_day = "day = (SELECT min(day) FROM funnel)";
    assert!(!facts(&rig.db, first_day).await.contains(&0));
    rig.config.analytics.retention_days = 1;
    let rig = rig.restart(async |_| {}).await;
    rig.db.await_count("challenges", 0).await;
    assert_eq!(facts(&rig.db, first_day).await, [0, 0, 0, 23]);
    assert_eq!(rig.db.rows("SELECT count(DISTINCT day) FROM visits").await, json!([[1]]));
    assert_eq!(rig.db.rows(totals).await, before);
}
