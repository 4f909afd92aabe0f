//! An empty database of either kind. The store's own tests share this file.

use std::{
    io::{BufRead, BufReader},
    path::Path,
    process::{Child, Command, Stdio},
    sync::{
        LazyLock,
        atomic::{AtomicU32, Ordering},
    },
};

use sqlx::{AssertSqlSafe, Connection, PgConnection};

/// Declares each `async fn(Db)` as a test on SQLite and one on Postgres. The second is ignored
/// unless asked for, and then fails if there is no Postgres.
macro_rules! on_each_database {
    ($($test:ident),+ $(,)?) => {$(
        mod $test {
            #[tokio::test(flavor = "multi_thread", worker_threads = 2)]
            async fn sqlite() {
                super::$test(super::Db::sqlite()).await;
            }

            #[tokio::test(flavor = "multi_thread", worker_threads = 2)]
            #[ignore = "needs Postgres's programs, or DATABASE_URL"]
            async fn postgres() {
                super::$test(super::Db::postgres().await).await;
            }
        }
    )+};
}
pub(crate) use on_each_database;

pub struct Db {
    /// `None` for the SQLite file in the data folder.
    pub url: Option<String>,
    folder: tempfile::TempDir,
    name: String,
}

impl Db {
    pub fn sqlite() -> Self {
        Self { url: None, folder: tempfile::tempdir().unwrap(), name: String::new() }
    }

    pub async fn postgres() -> Self {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let name = format!(
            "bastide_test_{}_{}",
            std::process::id(),
            COUNT.fetch_add(1, Ordering::Relaxed)
        );
        administer(format!("CREATE DATABASE {name}")).await;
        let mut url = url::Url::parse(&CLUSTER.0).unwrap();
        url.set_path(&name);
        Self { url: Some(url.into()), folder: tempfile::tempdir().unwrap(), name }
    }

    pub fn data(&self) -> &Path {
        self.folder.path()
    }
}

impl Drop for Db {
    fn drop(&mut self) {
        if self.url.is_some() && CLUSTER.1.is_none() {
            let sql = format!("DROP DATABASE {} WITH (FORCE)", self.name);
            let run = || tokio::runtime::Runtime::new().unwrap().block_on(administer(sql));
            let _ = std::thread::spawn(run).join();
        }
    }
}

async fn administer(sql: String) {
    let mut connection = PgConnection::connect(&CLUSTER.0).await.expect("Postgres answers");
    sqlx::raw_sql(AssertSqlSafe(sql)).execute(&mut connection).await.unwrap();
}

/// Its URL, and its keeper if it is our own.
static CLUSTER: LazyLock<(String, Option<Child>)> =
    LazyLock::new(|| match std::env::var("DATABASE_URL") {
        Ok(url) if url.starts_with("postgres") => (url, None),
        _ => throw_away_cluster(),
    });

/// It outlives the tests by a moment: their end closes its input, and it then cleans up.
const KEEPER: &str = include_str!("postgres.sh");

fn throw_away_cluster() -> (String, Option<Child>) {
    let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let mut keeper = Command::new("sh");
    keeper.args(["-c", KEEPER, "postgres.sh"]).arg(port.to_string()).current_dir("/");
    let mut keeper = keeper.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let ready = BufReader::new(keeper.stdout.take().unwrap()).lines().next();
    assert!(ready.is_some(), "the throw-away Postgres did not start");
    (format!("postgres://postgres@127.0.0.1:{port}/postgres"), Some(keeper))
}
