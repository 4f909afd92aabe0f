//! Scheduled backups, `doctor`, and starts that must be refused with their cause.

use std::time::Duration;

use serde_json::Value;

use crate::support::{
    Db, on_each_database,
    process::{Served, bastide, fail, json_lines, succeed},
    soon,
    web::get,
};

on_each_database!(backups_are_made_on_their_schedule_and_only_the_newest_are_kept);

async fn metric(served: &Served, name: &str) -> f64 {
    let text = get(&served.address, "/metrics", &[]).await.1;
    text.as_str()
        .unwrap()
        .lines()
        .find_map(|it| it.strip_prefix(name)?.trim().parse().ok())
        .unwrap()
}

async fn until(mut is_so: impl AsyncFnMut() -> bool) {
    let waiting = async {
        while !is_so().await {
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
    };
    soon(waiting).await;
}

async fn backups_are_made_on_their_schedule_and_only_the_newest_are_kept(db: Db) {
    let (folder, blocked) = (db.data().join("backups"), db.file("backups", "not a folder"));
    let mut served = Served::with(&db, "[backups]\nevery_hours = 0.0003\nkept = 2").await;
    served.guest("Ada").await;
    until(async || metric(&served, "bastide_backup_failures_total").await > 0.0).await;
    let age = metric(&served, "bastide_backup_age_seconds").await;
    std::fs::remove_file(blocked).unwrap();
    std::fs::create_dir_all(&folder).unwrap();
    let own = db.file("backups/bastide-by-hand.db", "");
    let files = || {
        let all =
            std::fs::read_dir(&folder).unwrap().map(|it| it.unwrap().path().display().to_string());
        std::collections::BTreeSet::from_iter(all.filter(|it| it.ends_with("Z.db")))
    };
    until(async || !files().is_empty()).await;
    let first = files().pop_first().unwrap();
    until(async || !files().contains(&first)).await;
    assert!(age >= 1.0 && std::fs::exists(own).unwrap());
    served.child.kill().await.unwrap();
    assert!((2..=3).contains(&files().len()));

    let restored = Db::sqlite();
    succeed(&restored, &["restore", files().last().unwrap()]).await;
    assert_eq!(restored.count("players WHERE name = 'Ada'").await, 1);
    // The age outlives a restart.
    restored.execute("UPDATE service_state SET value = '1000' WHERE name = 'last backup'").await;
    assert!(metric(&Served::with(&restored, "").await, "bastide_backup_age_seconds").await > 1e9);
}

/// The verdicts and texts of one check.
async fn findings(db: &Db, flags: &[&str], check: &str) -> String {
    let output =
        soon(bastide(db, &[&["doctor", "--json"], flags].concat()).output()).await.unwrap();
    let all = json_lines(str::from_utf8(&output.stdout).unwrap());
    assert_eq!(output.status.success(), all.iter().all(|it| it["verdict"] != "fault"));
    all.iter().filter(|it| it["check"] == check).map(Value::to_string).collect()
}

#[tokio::test]
async fn doctor_tells_a_free_port_from_a_servers_and_from_another_programs() {
    let (db, other) = (Db::sqlite(), std::net::TcpListener::bind("127.0.0.1:0").unwrap());
    assert!(findings(&db, &["--listen", "127.0.0.1:0"], "ports").await.contains("is free"));
    let taken =
        findings(&db, &["--listen", &other.local_addr().unwrap().to_string()], "ports").await;
    assert!(taken.contains("fault") && taken.contains("Stop the program"), "{taken}");
    assert_eq!(std::fs::read_dir(db.data()).unwrap().count(), 0);
    let served = Served::with(&db, "").await;
    assert!(
        findings(&db, &["--listen", &served.address], "ports").await.contains("a server answers")
    );
}

#[tokio::test]
#[ignore = "needs Postgres's programs, or DATABASE_URL"]
async fn a_role_that_may_make_no_tables_is_told_the_grant() {
    let (db, role) = (Db::postgres().await, format!("bastide_test_{}", std::process::id()));
    db.execute(&format!(
        "CREATE ROLE {role} LOGIN PASSWORD 'a'; REVOKE CREATE ON SCHEMA public FROM PUBLIC"
    ))
    .await;
    let mut url = url::Url::parse(db.url.as_ref().unwrap()).unwrap();
    url.set_username(&role).and(url.set_password(Some("a"))).unwrap();
    let flags = ["--listen", "127.0.0.1:0", "--database", url.as_str()];
    let (refusal, found) = (
        fail(&db, &[&["serve"], &flags[..]].concat()).await,
        findings(&db, &flags, "database").await,
    );
    let clock = findings(&db, &flags, "clock").await;
    db.execute(&format!("DROP ROLE {role}")).await;
    assert!(
        [&refusal, &found].iter().all(|it| it.contains("CREATE ON SCHEMA public")),
        "{refusal} {found}"
    );
    assert!(clock.contains("agrees with that of Postgres"), "{clock}");
}

#[tokio::test]
#[ignore = "needs Postgres's programs, or DATABASE_URL"]
async fn a_node_with_a_running_nodes_trunk_address_does_not_start_until_that_has_died() {
    let (db, settings) =
        (Db::postgres().await, "[cluster]\ntrunk = '127.0.0.1:9'\nlease_ms = 20000");
    let mut first = Served::with(&db, settings).await;
    let file = db.file("second.toml", settings);
    let refusal = fail(&db, &["serve", "--listen", "127.0.0.1:0", "--config", &file]).await;
    assert!(refusal.contains("127.0.0.1:9") && refusal.contains("cluster.trunk"), "{refusal}");
    assert_eq!(db.count("nodes WHERE id = 1").await, 1);
    first.child.kill().await.unwrap();
    let _second = Served::with(&db, settings).await;
    assert_eq!(db.rows("SELECT id FROM nodes").await, serde_json::json!([[2]]));
}
