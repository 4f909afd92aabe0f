//! Times an analyst's questions in a large database while duels are played on it, and the export of its actions.

use std::{
    fs::File,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
use bastide_client::Client;
use bastide_protocol::Request;
use bastide_store::{Database, now_ms};
use futures_util::future::try_join_all;
use serde_json::{Value, json};
use tokio::{process::Command, time::sleep};
use tokio_util::sync::CancellationToken;

use crate::harness::{
    Environment, Report, ServerProcess, Usage, ask,
    duels::{self, Latency, Player},
    history,
    population::{self, FIRST_PLAYER, REGULARS},
    quantile_ms, rounded,
};

const DUELS: usize = 50;
const THINKING: Duration = Duration::from_millis(200);
/// How long the duels are played before anything is asked.
const QUIET: Duration = Duration::from_secs(10);
/// So many players are asked about, and as many regulars.
const ASKED_PLAYERS: u64 = 20;
const PAGE_REPEATS: usize = 5;
/// Those with a row for each player or more.
const VIEWS: &str = "player_summary match_results seat_history newcomers visits queue_waits challenges \
    action_sequences action_transitions head_to_head rating_history current_types type_probabilities match_types \
    type_history carcassonne_moves carcassonne_points motocross_laps motocross_splits motocross_crashes";

#[derive(clap::Args)]
pub struct Args {
    /// The stored actions, at least
    #[arg(long, value_name = "N", default_value_t = 10_000_000, value_parser = clap::value_parser!(u64).range(1..=100_000_000))]
    actions: u64,
    /// The players who did them
    #[arg(long, value_name = "N", default_value_t = 100_000, value_parser = clap::value_parser!(u64).range(1000..=1_000_000))]
    players: u64,
    /// Keep the exported actions in this file
    #[arg(long, value_name = "FILE")]
    parquet: Option<PathBuf>,
}

fn row(what: impl ToString, times: &[Duration]) -> Value {
    let [median, worst] = [0.5, 1.0].map(|share| quantile_ms(times, share));
    json!({"what": what.to_string(), "median_ms": median, "worst_ms": worst, "regular_ms": null, "peak_mib": null})
}

/// Each view for one player at a time, by id and by name, after the floor of a query that reads nothing.
async fn views(database: &Database, players: u64) -> Result<Vec<Value>> {
    let mut rows = Vec::new();
    for view in [None].into_iter().chain(VIEWS.split_whitespace().map(Some)) {
        let mut times = [Vec::new(), Vec::new()];
        for (ids, times) in [REGULARS..players, 0..REGULARS].into_iter().zip(&mut times) {
            for index in 0..ASKED_PLAYERS {
                let id = FIRST_PLAYER
                    + ids.start
                    + index * (ids.end - ids.start) / ASKED_PLAYERS
                    + index % 9;
                let who = [format!("player_id = {id}"), format!("player = 'Player {id}'")];
                let sql = view
                    .map(|view| format!("SELECT * FROM {view} WHERE {}", who[index as usize % 2]));
                times.push(ask(database, sql.as_deref().unwrap_or("SELECT 1")).await?.0);
            }
        }
        let row = rows.push_mut(row(view.unwrap_or("connecting, and SELECT 1"), &times[0]));
        row["regular_ms"] = quantile_ms(&times[1], 0.5).into();
    }
    Ok(rows)
}

async fn admin_token(server: &ServerProcess, url: &str) -> Result<String> {
    let client = Client::connect(&server.address, server.trust.clone()).await?;
    let account = client.sign_up("Analyst", None).await?;
    let password = format!("bench {}", now_ms());
    client.request(Request::Register { name: "Analyst".into(), password }).await?;
    history::execute(
        url,
        format!("UPDATE players SET admin = TRUE WHERE id = {}", account.player.id),
    )
    .await?;
    Ok(account.token)
}

/// Each page for all the days that there are.
async fn pages(server: &ServerProcess, token: &str) -> Result<Vec<Value>> {
    let mut rows = Vec::new();
    for page in ["funnel", "cohorts", "visits", "queue", "balance", "types"] {
        let path = match page {
            "types" => "insights/carcassonne".into(),
            "balance" => "admin/insights/balance?from=1970-01-01&game=motocross".into(),
            _ => format!("admin/insights/{page}?from=1970-01-01"),
        };
        let mut times = Vec::new();
        for _ in 0..PAGE_REPEATS {
            // That page's answer is kept for five seconds.
            sleep(Duration::from_secs(if page == "types" { 5 } else { 0 })).await;
            let agent = ureq::Agent::config_builder().proxy(None).build().new_agent();
            let request = agent.get(format!("http://{}/api/{path}", server.address));
            let (request, began) =
                (request.header("Authorization", format!("Bearer {token}")), Instant::now());
            tokio::task::spawn_blocking(|| request.call()?.into_body().read_to_vec()).await??;
            times.push(began.elapsed());
        }
        rows.push(row(format!("page: {page}"), &times));
    }
    Ok(rows)
}

async fn keep_playing(server: &ServerProcess, stop: &CancellationToken) -> Result<Vec<Latency>> {
    let (mut players, mut latencies) = (Player::bots(server).await?, Vec::new());
    while !stop.is_cancelled() {
        latencies.extend(duels::duel(&mut players, None, THINKING).await?.latencies);
        players.iter_mut().for_each(Player::forget_match);
    }
    Ok(latencies)
}

/// All actions into `file`.
async fn export(url: &str, data: &Path, file: &Path) -> Result<Value> {
    let mut command = Command::new(std::env::current_exe()?);
    command.args(["sql", "SELECT * FROM actions", "--format", "parquet", "--data"]).arg(data);
    command.env("DATABASE_URL", url).stdout(File::create(file)?).kill_on_drop(true);
    let (began, mut child, mut peak) = (Instant::now(), command.spawn()?, 0);
    let status = loop {
        peak = peak.max(child.id().map_or(0, |id| Usage::now().resident_bytes(id)));
        if let Ok(status) = tokio::time::timeout(Duration::from_millis(100), child.wait()).await {
            break status?;
        }
    };
    ensure!(status.success(), "the export failed");
    let mut row = row("all actions as Parquet", &[began.elapsed()]);
    row["peak_mib"] = rounded(peak as f64 / f64::from(1 << 20)).into();
    Ok(row)
}

async fn measure(args: &Args, url: &str, data: &Path) -> Result<Report> {
    population::fill(url, data, [args.actions, args.players]).await?;
    let database = Database::new(Some(url), data)?;
    let sql = "SELECT (SELECT count(*) FROM sequence_actions), (SELECT count(*) FROM players)";
    let stored = ask(&database, sql).await?.1.remove(0);
    tracing::info!("there are {} actions and {} players", stored[0], stored[1]);

    let server = ServerProcess::serve("[backups]\nevery_hours = 0", data, Some(url)).await?;
    let (token, stop) = (admin_token(&server, url).await?, CancellationToken::new());
    let playing = try_join_all((0..DUELS).map(|_| keep_playing(&server, &stop)));
    let asking = async {
        let _stopping = stop.drop_guard_ref();
        sleep(QUIET).await;
        let began = Instant::now();
        let (views, pages) = (views(&database, args.players).await?, pages(&server, &token).await?);
        Ok((began..Instant::now(), views, pages))
    };
    let (latencies, (asked, mut rows, pages)) = tokio::try_join!(playing, asking)?;
    server.stop().await?;
    let headline = pages.iter().filter_map(|it| it["median_ms"].as_f64()).fold(0.0, f64::max);
    rows.extend(pages);
    for (what, is_during) in
        [("a move, while nothing is asked", false), ("a move, meanwhile", true)]
    {
        let moves = latencies.iter().flatten().filter(|it| asked.contains(&it.0) == is_during);
        rows.push(row(what, &Vec::from_iter(moves.map(|it| it.1))));
    }
    let scratch = data.join("export");
    rows.push(export(url, data, args.parquet.as_ref().unwrap_or(&scratch)).await?);
    Ok(Report::new("insights", rows, headline, "ms for the slowest page"))
}

pub async fn run(args: &Args, env: &Environment) -> Result<Report> {
    env.with_database(async |url, data| measure(args, url, data).await).await
}
