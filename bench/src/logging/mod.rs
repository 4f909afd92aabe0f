//! Times actions on their way into `actions`, through the committer and the filing, and one player's
//! queries once they are there.

mod direct_store;

use std::{
    fmt::Write,
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
use bastide_protocol::{Action, Dice, Game, MatchId, MatchInfo, Player, Seat, Seed};
use bastide_store::{Database, Rows};
use bastide_urban::Urban;
use serde_json::{Value, json};
use sqlx::{Connection, PgConnection};

use self::direct_store::DirectStore;
use crate::harness::{Environment, Report, quantile_ms, rounded};

const PLAYERS: usize = 2000;
const SEATS: usize = 20;
/// A match is so many commits, each with an action from every seat.
const COMMITS: usize = 250;
/// The commits that may wait to be filed.
const AHEAD: usize = 25;

const ASKED_PLAYERS: usize = 20;
/// The views that grow with play.
const VIEWS: [&str; 6] = [
    "player_summary",
    "match_results",
    "action_sequences",
    "action_transitions",
    "head_to_head",
    "rating_history",
];

#[derive(clap::Args)]
pub struct Args {
    /// How many to store, rounded up to 500,000
    #[arg(long, value_name = "N", default_value_t = 10_000_000, value_parser = clap::value_parser!(u64).range(1..=1_000_000_000))]
    actions: u64,
}

pub async fn run(args: &Args, env: &Environment) -> Result<Report> {
    env.with_database(async |url, _| measure(args, url).await).await
}

fn action(seat: Seat, dice: &mut Dice) -> Action {
    let name = dice.pick(Urban::ACTIONS).copied().unwrap_or_default();
    Action::new(seat, name).at([dice.between([0.0, 800.0]), dice.between([0.0, 800.0])])
}

/// All players play one match, at once. It ends when their actions are filed.
async fn play(store: &DirectStore, matches: &[MatchInfo], dice: &mut Dice) -> Result<()> {
    for first in (0..COMMITS).step_by(AHEAD) {
        let logging = async {
            for commit in first..first + AHEAD {
                let writes = matches.iter().map(|info| {
                    (info, info.seats.iter().map(|it| action(it.seat, dice)).collect())
                });
                store.log((commit * SEATS) as u64, writes.collect()).await?;
            }
            Ok(())
        };
        tokio::try_join!(logging, store.file())?;
    }
    store.file().await
}

/// The floor on Postgres: one `COPY` of as many actions as all play at once, into a table with the same
/// indexes. Gives the time that it took.
async fn copy(
    connection: &mut PgConnection,
    matches: &[MatchInfo],
    dice: &mut Dice,
) -> Result<Duration> {
    let mut text = String::new();
    for info in matches {
        for (number, it) in (1..).zip(info.seats.iter().cycle().take(COMMITS * SEATS)) {
            let Action { name, place, .. } = action(it.seat, dice);
            let ([x, y], id, player) = (place.unwrap_or_default(), info.id, it.player.id);
            writeln!(text, "{id},0,{number},{player},urban,{},{name},now,,{x:.2},{y:.2}", it.seat)?;
        }
    }
    let began = Instant::now();
    let mut copying = connection.copy_in_raw("COPY copied FROM STDIN (FORMAT csv)").await?;
    copying.read_from(text.as_bytes()).await?;
    copying.finish().await?;
    Ok(began.elapsed())
}

/// The time from connecting to the last row, and the rows.
async fn ask(database: &Database, sql: &str) -> Result<(Duration, Vec<Vec<Value>>)> {
    let began = Instant::now();
    let read = async |mut rows: Rows<'_>| {
        let mut all = Vec::new();
        while let Some(row) = rows.next().await? {
            all.push(row);
        }
        anyhow::Ok((began.elapsed(), all))
    };
    database.query(sql, read).await?
}

async fn queries(database: &Database, players: &[Player]) -> Result<Vec<Value>> {
    let mut rows = Vec::new();
    for view in VIEWS {
        let mut times = Vec::new();
        for (index, player) in players.iter().take(ASKED_PLAYERS).enumerate() {
            let who = match index % 2 {
                0 => format!("player_id = {}", player.id),
                _ => format!("player = '{}'", player.name),
            };
            times.push(ask(database, &format!("SELECT * FROM {view} WHERE {who}")).await?.0);
        }
        let [median, worst] = [0.5, 1.0].map(|share| quantile_ms(&times, share));
        rows.push(
            json!({"what": view, "actions_per_s": null, "median_ms": median, "worst_ms": worst}),
        );
    }
    Ok(rows)
}

async fn measure(args: &Args, url: &str) -> Result<Report> {
    let database = Database::new(Some(url), ".".as_ref())?;
    let (store, mut dice, mut players) =
        (DirectStore::open(&database).await?, Seed::from_number(1).dice(0), Vec::new());
    for number in 0..PLAYERS {
        players.push(store.player(&format!("Player {number}")).await?);
    }
    let (mut postgres, mut copying) = (None, Duration::ZERO);
    if url.starts_with("postgres") {
        let connection = postgres.insert(PgConnection::connect(url).await?);
        sqlx::query("CREATE TABLE copied (LIKE actions INCLUDING ALL)").execute(connection).await?;
    }
    let (rounds, mut spent) = (args.actions.div_ceil((PLAYERS * COMMITS) as u64), Duration::ZERO);
    for round in 0..rounds {
        tracing::info!("storing into {database}: round {} of {rounds}", round + 1);
        dice.shuffle(&mut players);
        let mut matches = Vec::new();
        for seated in players.chunks(SEATS) {
            let id = MatchId::from_bits((dice.unit() * 2f64.powi(50)) as u64);
            matches.push(store.hold_match(id, Urban::NAME, seated).await?);
        }
        let began = Instant::now();
        play(&store, &matches, &mut dice).await?;
        spent += began.elapsed();
        if let Some(connection) = &mut postgres {
            copying += copy(connection, &matches, &mut dice).await?;
        }
    }
    let total = rounds * (PLAYERS * COMMITS) as u64;
    let (_, stored) = ask(&database, "SELECT count(*) FROM actions").await?;
    ensure!(stored == [[total]], "{total} actions were logged, and {stored:?} are stored");
    let headline = rounded(total as f64 / spent.as_secs_f64());
    let rate = |what: String, rate| json!({"what": what, "actions_per_s": rate, "median_ms": null, "worst_ms": null});
    let floor = postgres.map(|_| rounded(total as f64 / copying.as_secs_f64()));
    let mut rows =
        Vec::from_iter(floor.map(|floor| rate(format!("{total} actions by COPY"), floor)));
    rows.push(rate(format!("{total} actions by the server's commits"), headline));
    rows.extend(queries(&database, &players).await?);
    Ok(Report::new("logging", rows, headline, "actions stored a second"))
}
