//! What the views of each game say, beside what its players did and saw.

use std::time::Duration;

use bastide_carcassonne::Event;
use bastide_motocross::Motocross;
use bastide_protocol::{MatchSpec, Request, Seat, Seed};
use serde_json::json;
use tokio::time::sleep;

use super::assert_near;
use crate::support::{Db, Rig, on_each_database, process::succeed, soon, until, until_over};

on_each_database!(
    carcassonnes_views_give_thinking_times_and_every_point,
    races_and_missions_show_laps_crashes_roles_and_who_never_steered,
);

async fn carcassonnes_views_give_thinking_times_and_every_point(db: Db) {
    let rig = Rig::start(db).await;
    let [first, second] = &mut rig.duel().await.tables;
    let play = async |table: &mut bastide_client::Table<_>, seat: u64| {
        let (mut dice, mut entries, mut moves) = (Seed::from_number(seat).dice(0), Vec::new(), 0);
        while let Some(more) = soon(table.next()).await.unwrap() {
            entries.extend(more);
            if table.turn().is_some() {
                moves += 1;
                sleep(Duration::from_millis(if (seat, moves) == (1, 3) { 2500 } else { 0 })).await;
                let view: &bastide_carcassonne::Position = table.replica().view().unwrap();
                table.propose(dice.pick(&view.legal()).copied(), None).await.unwrap();
            }
        }
        entries
    };
    let (entries, _): (Vec<bastide_protocol::Entry<Event>>, _) =
        tokio::join!(play(first, 0), play(second, 1));

    let (mut moves, mut points) = (Vec::new(), std::collections::BTreeMap::new());
    for event in entries.iter().filter_map(|it| it.body.event()) {
        let (Event::Placed { scored, .. } | Event::FinalScoring { scored }) = event else {
            continue;
        };
        if let Event::Placed { seat, tile, x, y, .. } = event {
            let own =
                scored.iter().filter(|it| it.seats.contains(seat)).map(|it| u64::from(it.points));
            moves.push(json!([seat, tile, x, y, own.sum::<u64>()]));
        }
        for (scoring, seat) in
            scored.iter().flat_map(|it| it.seats.iter().map(move |seat| (it, seat)))
        {
            let feature = json!(scoring.kind).as_str().unwrap().to_owned();
            *points.entry((seat.0, feature)).or_insert(0) += u64::from(scoring.points);
        }
    }
    let db = &rig.db;
    assert_eq!(
        db.rows("SELECT seat, tile, x, y, points FROM carcassonne_moves ORDER BY seq").await,
        json!(moves)
    );
    assert_eq!(
        db.count("carcassonne_moves WHERE points <> city_points + road_points + cloister_points")
            .await,
        0
    );
    let by_feature =
        "SELECT seat, feature, sum(points) FROM carcassonne_points GROUP BY 1, 2 ORDER BY 1, 2";
    let points = Vec::from_iter(
        points.iter().map(|((seat, feature), points)| json!([seat, feature, points])),
    );
    assert_eq!(db.rows(by_feature).await, json!(points));
    let totals = "SELECT sum(points) FROM carcassonne_points GROUP BY seat ORDER BY seat";
    assert_eq!(db.rows(totals).await, db.rows("SELECT score FROM seats ORDER BY seat").await);
    let slow = db
        .rows("SELECT thinking_s FROM carcassonne_moves WHERE player = 'Second' AND move = 3")
        .await;
    assert_near(&slow[0][0], 2.5..10.0);
    assert!(db.count("carcassonne_moves WHERE thinking_s < 1").await > 60);
    assert_eq!(
        db.rows("SELECT DISTINCT end_reason FROM match_results").await,
        json!([["played_out"]])
    );
}

async fn races_and_missions_show_laps_crashes_roles_and_who_never_steered(db: Db) {
    let rig = Rig::start(db).await;
    let db = &rig.db;
    let run = async |words: &str| succeed(db, &Vec::from_iter(words.split(' '))).await;
    run("match motocross --fast --seed 1 --bots daredevil,bruiser --copies 2 --set track=canyon --set laps=2").await;
    run("match urban --fast --bots beeline,squad,squad --games 2 --set citizens=10 --set time_limit_s=15").await;

    // A page says by itself that it is ready. Its rider has gone for tea.
    let absent = rig.guest("Absent").await;
    let (match_id, _) = absent.create(MatchSpec::new("motocross", 1)).await.unwrap();
    let mut table = absent.sit::<Motocross>(match_id).await;
    until(&mut table, |table| table.turn().is_some()).await;
    table.propose(Some(bastide_motocross::Command::Ready), None).await.unwrap();
    absent.request(Request::Resign { match_id, seat: Seat(0) }).await.unwrap();
    until_over(&mut table).await;
    let unmoved = "SELECT player, end_reason FROM seat_history WHERE first_move_at IS NULL AND game = 'motocross'";
    assert_eq!(db.rows(unmoved).await, json!([["Absent", "resigned"]]));
    db.await_count("action_batches", 0).await;

    let times = "SELECT seat, -score FROM match_results WHERE game = 'motocross' AND score IS NOT NULL ORDER BY 1";
    let times = db.rows(times).await;
    assert_ne!(times, json!([]));
    for (view, column) in [("motocross_laps", "lap_ms"), ("motocross_splits", "sector_ms")] {
        let sums = format!(
            "SELECT seat, sum({column}) FROM {view} JOIN match_results USING (match_id, seat)
             WHERE score IS NOT NULL GROUP BY seat ORDER BY 1"
        );
        assert_eq!(db.rows(&sums).await, times, "{view}");
    }
    let crashes =
        db.rows("SELECT seat, x, y FROM actions WHERE action = 'crash' ORDER BY 1, 2, 3").await;
    assert_ne!(crashes, json!([]));
    let listed = "SELECT seat, x, y FROM motocross_crashes WHERE cause = 'crash' AND track = 'canyon' ORDER BY 1, 2, 3";
    assert_eq!(db.rows(listed).await, crashes);
    let miscounted =
        "motocross_crash_places p WHERE crashes <> (SELECT count(*) FROM motocross_crashes
        WHERE cause = 'crash' AND along_m BETWEEN p.from_m AND p.from_m + 9)";
    assert_eq!(db.count(miscounted).await, 0);
    assert_eq!(
        db.rows("SELECT sum(crashes) FROM motocross_crash_places").await[0][0],
        crashes.as_array().unwrap().len()
    );

    let roles =
        "SELECT DISTINCT seat, role, side FROM seat_history WHERE game = 'urban' ORDER BY 1";
    assert_eq!(db.rows(roles).await, json!([[0, "Blue", 0], [1, "Red", 1], [2, "Green", 0]]));
    let results = "SELECT role, count(*), sum(won) FROM match_results WHERE game = 'urban' GROUP BY 1 ORDER BY 1";
    for view in
        ["balance_by_role WHERE scenario = 'escort'", "balance_by_map WHERE map = 'millbrook'"]
    {
        let sql = format!("SELECT role, played, wins FROM {view} ORDER BY 1");
        assert_eq!(db.rows(&sql).await, db.rows(results).await, "{view}");
    }
}
