//! Times actions on their way into `actions`, through the committer and the filing.

mod direct_store;

use std::{
    fmt::Write,
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
use bastide_protocol::{Action, Dice, Game, MatchId, MatchInfo, Seat, Seed};
use bastide_store::Database;
use bastide_urban::Urban;
use serde_json::json;
use sqlx::{Connection, PgConnection};

use self::direct_store::DirectStore;
use crate::harness::{Environment, Report, ask, rounded};

const PLAYERS: usize = 2000;
const SEATS: usize = 20;
/// A match is so many commits, each with an action from every seat.
const COMMITS: usize = 250;
/// The commits that may wait to be filed.
const AHEAD: usize = 25;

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

/// The floor on Postgres: one `COPY` of as many actions as all play at once, into one table that is
/// indexed by match and by player. Gives the time that it took.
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
        let sql = "CREATE TABLE copied (LIKE actions, PRIMARY KEY (match_id, stream, number));
                   CREATE INDEX ON copied (player_id, game, at)";
        sqlx::raw_sql(sql).execute(connection).await?;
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
    let rate = |what: String, rate| json!({"what": what, "actions_per_s": rate});
    let floor = postgres.map(|_| rounded(total as f64 / copying.as_secs_f64()));
    let mut rows =
        Vec::from_iter(floor.map(|floor| rate(format!("{total} actions by COPY"), floor)));
    rows.push(rate(format!("{total} actions by the server's commits"), headline));
    Ok(Report::new("logging", rows, headline, "actions stored a second"))
}
