//! What today's views say of a release's matches.

use serde_json::json;

use crate::{
    fixtures::{Release, stop},
    support::{Db, on_each_database, process::Served},
};

on_each_database!(the_views_are_right_for_old_matches_and_a_hosts_own_view_still_reads);

/// Pairs of queries that must agree: one on a new view, and one on what the release stored.
const AGREEING: [[&str; 2]; 7] = [
    [
        "SELECT match_id, seat, sum(points) FROM carcassonne_points JOIN match_results USING (match_id, seat)
         GROUP BY 1, 2 HAVING sum(points) > 0",
        "SELECT match_id, seat, score FROM match_results WHERE game = 'carcassonne' AND score > 0",
    ],
    [
        "SELECT match_id, count(*), sum(timeout) FROM carcassonne_moves WHERE thinking_s >= 0 GROUP BY 1",
        "SELECT match_id, count(*), count(*) FILTER (WHERE timeout) FROM match_logs WHERE kind = 'placed' GROUP BY 1",
    ],
    [
        "SELECT match_id, seat, sum(sector_ms) FROM motocross_splits JOIN match_results USING (match_id, seat)
         WHERE score IS NOT NULL GROUP BY 1, 2",
        "SELECT match_id, seat, -score FROM match_results WHERE game = 'motocross' AND score IS NOT NULL",
    ],
    [
        "SELECT match_id, x, y FROM motocross_crashes",
        "SELECT match_id, x, y FROM actions JOIN matches ON id = match_id
         WHERE action IN ('crash', 'put_back') AND ended_at IS NOT NULL",
    ],
    [
        "SELECT game, seat, sum(played), sum(wins), sum(draws) FROM balance GROUP BY 1, 2",
        "SELECT m.game, seat, count(*), sum(won), sum(drawn) FROM match_results JOIN matches m ON id = match_id
         WHERE NOT open_seats AND size > 1 AND COALESCE(m.unrated, '') <> 'not_played' GROUP BY 1, 2",
    ],
    [
        "SELECT player_id, 2 FROM newcomers WHERE last_step = 'finished_two'",
        "SELECT player_id, 2 FROM seat_history JOIN players ON id = player_id WHERE erased_at IS NULL
         GROUP BY 1 HAVING count(finished_at) > 1",
    ],
    [
        "SELECT match_id, seat FROM match_types",
        "SELECT match_id, seat FROM action_sequences WHERE match_id NOT IN (
             SELECT match_id FROM sequences WHERE is_due)
         UNION SELECT match_id, seat FROM sequences WHERE type IS NOT NULL",
    ],
];

async fn the_views_are_right_for_old_matches_and_a_hosts_own_view_still_reads(db: Db) {
    for (release, db) in Release::each(db).await {
        let contents = release.load(&db).await;
        db.execute("CREATE VIEW own AS SELECT action, at FROM actions UNION ALL SELECT kind, at FROM commands").await;
        let stored = db.count("own").await;
        stop(Served::start(&db).await).await;
        assert!(db.count("own").await >= stored);

        for queries in AGREEING {
            let [new, old] =
                queries.map(|sql| format!("SELECT * FROM ({sql}) answer ORDER BY 1, 2"));
            let rows = db.rows(&new).await;
            assert!(rows != json!([]) && rows == db.rows(&old).await, "{new}: {rows}");
        }
        let by_seat = async |case: &str, column: &str| {
            let id = contents.case(case);
            db.rows(&format!(
                "SELECT {column} FROM seat_history WHERE match_id = '{id}' ORDER BY seat"
            ))
            .await
        };
        assert_eq!(by_seat("escort", "role").await, json!([["Blue"], ["Red"], ["Green"]]));
        assert_eq!(
            by_seat("escort_from_file", "role").await,
            json!([["Red"], ["Blue"], ["Green"]])
        );
        assert_eq!(by_seat("protest", "role").await[1], json!(["Stewards"]));
        for (case, reason) in [
            ("aborted", "admin"),
            ("never_moved", "forfeited"),
            ("resigned_after_both_moved", "resigned"),
            ("tie", "played_out"),
            ("did_not_finish", "played_out"),
        ] {
            assert_eq!(by_seat(case, "end_reason").await[0][0], reason, "{case}");
        }
        let moved = "CASE WHEN first_move_at IS NULL THEN 0 ELSE 1 END";
        assert_eq!(by_seat("never_moved", moved).await, json!([[1], [0]]));
        let sizes = "SELECT sum(cohort_size) FROM cohorts WHERE days_later = 0";
        assert_eq!(db.rows(sizes).await, db.rows("SELECT sum(signed_up) FROM funnel").await);
        assert!(db.count("type_probabilities").await > 0);
    }
}
