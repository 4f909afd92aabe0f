//! Measures how long play stops when a node fails. Three nodes share one Postgres, with players at
//! all of them, and a city spans all three. Its host, and then a tenant, fails in one way after
//! another. At the end all that was announced must be in the log.

mod players;
mod proxy;

use std::{collections::HashSet, ops::Range, path::Path, time::Duration};

use anyhow::{Context, Result, bail, ensure};
use bastide_carcassonne::Carcassonne;
use bastide_client::Client;
use bastide_motocross::Motocross;
use bastide_protocol::{Game, MatchId, MatchSpec};
use bastide_store::Database;
use bastide_urban::Urban;
use players::{Recorder, THINKING};
use proxy::Proxy;
use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use tokio::{
    task::JoinSet,
    time::{Instant, sleep},
};

use crate::{
    harness::{Environment, Report, ServerProcess, clients, rounded},
    span::spread,
};

const NODES: usize = 3;
const CLIENTS: usize = 30;
const RACES: usize = 6;
const WALKERS: usize = 6;
/// With these, a city of 1,500 citizens takes all the nodes.
const SETTINGS: &str = "[regions]\nhot_load = 200\nnode_load = 500\n";
/// How long a node is frozen or cut off, which is well past its lease.
const OUTAGE: Duration = Duration::from_secs(6);
/// How long play is watched after a fault has ended.
const RECOVERY: Duration = Duration::from_secs(5);

#[derive(clap::Args)]
pub struct Args {
    /// Matches of Carcassonne in play, beside six races and a city
    #[arg(long, default_value_t = 200, value_parser = clap::value_parser!(u32).range(1..=5000))]
    matches: u32,
    /// A command that restarts Postgres. Without it, all nodes are cut off from Postgres instead
    #[arg(long, value_name = "COMMAND")]
    restart: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Fault {
    None,
    Kill,
    Freeze,
    Cut,
    Restart,
    Drain,
}

/// Each with whether it strikes the city's host.
const FAULTS: [(Fault, &str, bool); 10] = [
    (Fault::None, "none", true),
    (Fault::Kill, "kill -9", true),
    (Fault::Kill, "kill -9", false),
    (Fault::Freeze, "SIGSTOP, then SIGCONT", true),
    (Fault::Freeze, "SIGSTOP, then SIGCONT", false),
    (Fault::Cut, "cut off from Postgres", true),
    (Fault::Cut, "cut off from Postgres", false),
    (Fault::Restart, "Postgres away for all", true),
    (Fault::Drain, "drained by SIGTERM", true),
    (Fault::Drain, "drained by SIGTERM", false),
];

struct Cluster<'a> {
    url: &'a str,
    data: &'a Path,
    nodes: Vec<(ServerProcess, Proxy)>,
}

impl Cluster<'_> {
    async fn fill(&mut self) -> Result<()> {
        while self.nodes.len() < NODES {
            let proxy = Proxy::to(self.url).await?;
            let node = ServerProcess::serve(SETTINGS, self.data, Some(&proxy.url)).await?;
            self.nodes.push((node, proxy));
        }
        sleep(Duration::from_secs(1)).await;
        Ok(())
    }

    /// The index among the nodes of a match's host, or else of another, and how many matches that has.
    async fn victim(&self, id: MatchId, is_host: bool) -> Result<(usize, Value)> {
        let sql = format!(
            "SELECT address, report::json #> '{{figures,matches}}' FROM nodes n
             JOIN streams s ON (s.node_id = n.id) = {is_host} WHERE match_id = '{id}' ORDER BY n.id"
        );
        let database = Database::new(Some(self.url), self.data)?;
        let row = database.query(&sql, async |mut rows| rows.next().await).await??;
        let row = row.context("the city has no host")?;
        let index = self.nodes.iter().position(|(node, _)| row[0] == *node.address);
        Ok((index.context("the city's host is a stranger")?, row[1].clone()))
    }

    /// Gives how long Postgres was away for all.
    async fn strike(&mut self, fault: Fault, index: usize, args: &Args) -> Result<Duration> {
        let (began, (node, proxy)) = (Instant::now(), &self.nodes[index]);
        let process = Pid::from_raw(node.id as i32).context("a node has no process")?;
        match (fault, &args.restart) {
            (Fault::None, _) => {}
            (Fault::Kill, _) => self.nodes.remove(index).0.stop().await?,
            (Fault::Drain, _) => {
                kill_process(process, Signal::TERM)?;
                self.nodes.remove(index).0.ended().await?;
            }
            (Fault::Freeze, _) => {
                kill_process(process, Signal::STOP)?;
                sleep(OUTAGE).await;
                kill_process(process, Signal::CONT)?;
            }
            (Fault::Cut, _) => {
                proxy.set_cut(true);
                sleep(OUTAGE).await;
                proxy.set_cut(false);
            }
            (Fault::Restart, Some(command)) => {
                let mut shell = tokio::process::Command::new("sh");
                let status = shell.args(["-c", command]).stdout(std::io::stderr()).status().await?;
                ensure!(status.success(), "the command to restart Postgres failed ({status})");
                return Ok(began.elapsed());
            }
            (Fault::Restart, None) => {
                self.nodes.iter().for_each(|(_, proxy)| proxy.set_cut(true));
                sleep(OUTAGE).await;
                self.nodes.iter().for_each(|(_, proxy)| proxy.set_cut(false));
                return Ok(began.elapsed());
            }
        }
        Ok(Duration::ZERO)
    }
}

/// The longest that any player of `game` saw nothing happen, less its own thinking.
fn pause_ms(recorder: &Recorder, game: &str, span: &Range<Instant>) -> f64 {
    let longest = |progress: &Vec<Instant>| {
        let from = progress.partition_point(|&it| it < span.start).saturating_sub(1);
        let times: Vec<_> = progress[from..].iter().copied().chain([span.end]).collect();
        times.windows(2).map(|it| it[1] - it[0]).max().unwrap_or(span.end - span.start)
    };
    let records = recorder.read();
    let pause = records.progress.iter().filter(|it| it.0 == game).map(|it| longest(&it.1)).max();
    let thinking = if game == Carcassonne::NAME { THINKING } else { Duration::ZERO };
    rounded(pause.unwrap_or_default().saturating_sub(thinking).as_secs_f64() * 1e3)
}

/// Fails unless every entry that was announced is in the log. Gives their number.
async fn audit(recorder: &Recorder, database: &Database) -> Result<usize> {
    let (store, told) =
        (database.open_existing().await?, std::mem::take(&mut recorder.read().told));
    let mut count = 0;
    for (id, told) in told {
        let stored = store.public_log::<Value>(id).await?.entries;
        let stored = stored.iter().map(serde_json::to_value).collect::<Result<Vec<_>, _>>()?;
        if let Some(lost) = told.iter().find(|&entry| !stored.iter().any(|it| is_same(it, entry))) {
            bail!("match {id} announced an entry that its log lacks: {lost}");
        }
        count += told.iter().map(|entry| entry["seq"].as_u64()).collect::<HashSet<_>>().len();
    }
    store.close().await;
    Ok(count)
}

/// Numbers are compared as `f32`, which the games use, and which JSON writes in two ways.
fn is_same(stored: &Value, told: &Value) -> bool {
    match (stored, told) {
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len()
                && b.iter().all(|(key, it)| a.get(key).is_some_and(|a| is_same(a, it)))
        }
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(a, b))
        }
        (Value::Number(a), Value::Number(b)) if b.is_f64() => {
            a.as_f64().map(|it| it as f32) == b.as_f64().map(|it| it as f32)
        }
        _ => stored == told,
    }
}

/// Starts all the players, and gives the city and one who is in it.
async fn populate(
    cluster: &Cluster<'_>,
    matches: usize,
    recorder: &Recorder,
    players: &mut JoinSet<Result<()>>,
) -> Result<(MatchId, Client)> {
    let mut clients = Vec::new();
    for (node, _) in cluster.nodes.iter().cycle().take(CLIENTS) {
        clients.push(clients::connect(&node.address, &cluster.nodes[0].0.trust).await?);
    }
    let city = players::create(&clients[0], clients::roam(None)).await?;
    for client in &clients[..WALKERS] {
        players.spawn(players::stand::<Urban>(client.clone(), city, recorder.clone()));
    }
    for index in 0..RACES {
        let race = players::create(&clients[index], MatchSpec::new(Motocross::NAME, 1)).await?;
        let rider = clients[WALKERS + index + index / NODES].clone();
        players.spawn(players::stand::<Motocross>(rider, race, recorder.clone()));
    }
    for index in 0..matches {
        let pair =
            [index, index + 1 + index / CLIENTS % NODES].map(|it| clients[it % CLIENTS].clone());
        players.spawn(players::duel(pair, recorder.clone()));
        sleep(THINKING / 20).await;
    }
    Ok((city, clients.swap_remove(0)))
}

async fn measure(args: &Args, url: &str, data: &Path) -> Result<Report> {
    let mut cluster = Cluster { url, data, nodes: Vec::new() };
    cluster.fill().await?;
    let (recorder, mut players) = (Recorder::default(), JoinSet::new());
    let (city, walker) = populate(&cluster, args.matches as usize, &recorder, &mut players).await?;
    sleep(RECOVERY).await;
    let (mut rows, mut headline) = (Vec::new(), 0f64);
    for (fault, name, is_host) in FAULTS {
        spread(&walker, city, NODES).await?;
        tracing::info!("the fault is: {name}");
        let ((index, hosted), began) = (cluster.victim(city, is_host).await?, Instant::now());
        let away_ms = rounded(cluster.strike(fault, index, args).await?.as_secs_f64() * 1e3);
        sleep(RECOVERY).await;
        if let Some(ended) = players.try_join_next() {
            ended?.context("a player has stopped")?;
        }
        let pauses_ms = [Carcassonne::NAME, Motocross::NAME, Urban::NAME]
            .map(|game| pause_ms(&recorder, game, &(began..Instant::now())));
        headline = pauses_ms.iter().fold(headline, |worst, it| worst.max(it - away_ms));
        rows.push(json!({
            "fault": name, "of_the_city": if is_host { "host" } else { "tenant" },
            "matches_there": hosted, "postgres_away_ms": away_ms,
            "carcassonne_pause_ms": pauses_ms[0], "race_pause_ms": pauses_ms[1], "city_pause_ms": pauses_ms[2],
        }));
        cluster.fill().await?;
    }
    players.shutdown().await;
    let count = audit(&recorder, &Database::new(Some(url), data)?).await?;
    tracing::info!("all {count} entries that were announced are in the log");
    for (node, _) in cluster.nodes {
        node.stop().await?;
    }
    let unit = "ms is the longest pause, beyond the time that Postgres was away";
    Ok(Report::new("failover", rows, headline, unit))
}

pub async fn run(args: &Args, env: &Environment) -> Result<Report> {
    env.with_postgres(async |url| measure(args, url, &env.data).await).await
}
