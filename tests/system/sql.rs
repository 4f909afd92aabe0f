//! What `bastide sql` prints.

use crate::support::{
    Db, Rig, on_each_database,
    process::{case, fail, succeed},
};

on_each_database!(it_runs_one_statement, numbers_are_exact_and_null_is_not_empty_text);

async fn print(db: &Db, query: &str, format: &str) -> String {
    succeed(db, &["sql", query, "--format", format]).await.0
}

fn query(folder: &str) -> String {
    std::fs::read_to_string(case(&format!("{folder}/a.sql"))).unwrap()
}

async fn it_runs_one_statement(db: Db) {
    let rig = Rig::start(db).await;
    for query in [&query("sql-two-statements"), "-- nothing", ""] {
        assert!(fail(&rig.db, &["sql", query]).await.contains("give one statement"));
    }
    assert_eq!(print(&rig.db, "SELECT 'a; b' AS x; -- all; done", "csv").await, "x\na; b\n");
}

async fn numbers_are_exact_and_null_is_not_empty_text(db: Db) {
    let rig = Rig::start(db).await;
    let both = "SELECT NULL AS a, '' AS b, -9223372036854775807 AS c, 'x,\"' AS d,
                CAST('0.30000000000000004' AS DOUBLE PRECISION) AS e";
    assert_eq!(
        print(&rig.db, both, "csv").await,
        "a,b,c,d,e\n,\"\",-9223372036854775807,\"x,\"\"\",0.30000000000000004\n"
    );
    assert_eq!(print(&rig.db, "SELECT NULL AS a", "csv").await, "a\n\n");
    if rig.db.url.is_none() {
        return assert_eq!(print(&rig.db, "SELECT 9e999 AS a", "csv").await, "a\nInfinity\n");
    }
    for format in ["table", "csv", "json"] {
        let printed = print(&rig.db, &query("sql-wide-numbers"), format).await;
        assert!(printed.contains("27000000000000000007"), "{printed}");
    }
    let wide = r#"SELECT 1.10 AS a, '{"n": [1.00000000000000000001, "b \" c"]}'::jsonb AS b"#;
    assert_eq!(
        print(&rig.db, wide, "json").await.trim(),
        r#"{"a":1.10,"b":{"n":[1.00000000000000000001,"b \" c"]}}"#
    );
}
