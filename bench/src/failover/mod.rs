//! Three nodes on one Postgres, with players at all of them. The city spans all three. Its host,
//! and then one of its tenants, fails in one way after another, and at the end all that was announced must be in the log.

mod gate;
mod play;

use std::{collections::HashSet, ops::Range, path::Path, time::Duration};

use anyhow::{Context, Result, bail, ensure};
use bastide_carcassonne::Carcassonne;
use bastide_client::Client;
use bastide_motocross::Motocross;
use bastide_protocol::{Game, MatchId, MatchSpec};
use bastide_server::Archive;
use bastide_store::Database;
use bastide_urban::Urban;
use gate::Gate;
use play::{Diary, THINKING};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use tokio::{
    task::JoinSet,
    time::{Instant, sleep},
};

use super::{
    Report,
    child::Child,
    field, rounded,
    schema::{for_cluster, in_own_schema},
    span::spread,
};
use crate::place::Place;

const NODES: usize = 3;
const CLIENTS: usize = 30;
const RACES: usize = 6;
const WALKERS: usize = 6;
/// With these, a city of 1,500 citizens takes all the nodes.
const SETTINGS: &str = "[regions]\nhot_load = 200\nnode_load = 500\n";
/// How long a node is frozen or cut off, which is well past its lease.
const ABSENCE: Duration = Duration::from_secs(6);
/// How long play is watched after a fault has ended.
const AFTERMATH: Duration = Duration::from_secs(5);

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
    nodes: Vec<(Child, Gate)>,
}

impl Cluster<'_> {
    async fn fill(&mut self) -> Result<()> {
        while self.nodes.len() < NODES {
            let gate = Gate::to(self.url).await?;
            let node = Child::with(SETTINGS, &["serve"], self.data, Some(&gate.url)).await?;
            self.nodes.push((node, gate));
        }
        sleep(Duration::from_secs(1)).await;
        Ok(())
    }

    /// The place among the nodes of a match's host, or else of another, and how many matches that has.
    async fn victim(&self, id: MatchId, is_host: bool) -> Result<(usize, Value)> {
        let sql = format!(
            "SELECT address, report::json #> '{{figures,matches}}' FROM nodes n
             JOIN streams s ON (s.node_id = n.id) = {is_host} WHERE match_id = '{id}' ORDER BY n.id"
        );
        let database = Database::new(Some(self.url), self.data)?;
        let row = database.query(&sql, async |mut rows| rows.next().await).await??;
        let row = row.context("the city has no host")?;
        let place = self.nodes.iter().position(|(node, _)| row[0] == *node.address);
        Ok((place.context("the city's host is a stranger")?, row[1].clone()))
    }

    /// Gives how long Postgres was away for all.
    async fn strike(&mut self, fault: Fault, place: usize, args: &Args) -> Result<Duration> {
        let (began, (node, gate)) = (Instant::now(), &self.nodes[place]);
        let process = Pid::from_raw(node.id as i32).context("a node has no process")?;
        match (fault, &args.restart) {
            (Fault::None, _) => {}
            (Fault::Kill, _) => self.nodes.remove(place).0.stop().await?,
            (Fault::Drain, _) => {
                kill_process(process, Signal::TERM)?;
                self.nodes.remove(place).0.ended().await?;
            }
            (Fault::Freeze, _) => {
                kill_process(process, Signal::STOP)?;
                sleep(ABSENCE).await;
                kill_process(process, Signal::CONT)?;
            }
            (Fault::Cut, _) => {
                gate.set_shut(true);
                sleep(ABSENCE).await;
                gate.set_shut(false);
            }
            (Fault::Restart, Some(command)) => {
                let mut shell = tokio::process::Command::new("sh");
                let status = shell.args(["-c", command]).stdout(std::io::stderr()).status().await?;
                ensure!(status.success(), "the command to restart Postgres failed ({status})");
                return Ok(began.elapsed());
            }
            (Fault::Restart, None) => {
                self.nodes.iter().for_each(|(_, gate)| gate.set_shut(true));
                sleep(ABSENCE).await;
                self.nodes.iter().for_each(|(_, gate)| gate.set_shut(false));
                return Ok(began.elapsed());
            }
        }
        Ok(Duration::ZERO)
    }
}

/// The longest that any player of `game` saw nothing happen, less its own thinking.
fn pause_ms(diary: &Diary, game: &str, span: &Range<Instant>) -> f64 {
    let longest = |pulses: &Vec<Instant>| {
        let from = pulses.partition_point(|&it| it < span.start).saturating_sub(1);
        let times: Vec<_> = pulses[from..].iter().copied().chain([span.end]).collect();
        times.windows(2).map(|it| it[1] - it[0]).max().unwrap_or(span.end - span.start)
    };
    let notes = diary.read();
    let pause = notes.pulses.iter().filter(|it| it.0 == game).map(|it| longest(&it.1)).max();
    let thinking = if game == Carcassonne::NAME { THINKING } else { Duration::ZERO };
    rounded(pause.unwrap_or_default().saturating_sub(thinking).as_secs_f64() * 1e3)
}

/// Fails unless every entry that was announced is in the log. Gives their number.
async fn audit(diary: &Diary, database: &Database) -> Result<usize> {
    let (archive, told) = (Archive::open(database).await?, std::mem::take(&mut diary.read().told));
    let mut count = 0;
    for (id, told) in told {
        let stored = archive.log::<Value>(id).await?.entries;
        let stored = stored.iter().map(serde_json::to_value).collect::<Result<Vec<_>, _>>()?;
        if let Some(lost) = told.iter().find(|&entry| !stored.iter().any(|it| is_same(it, entry))) {
            bail!("match {id} announced an entry that its log lacks: {lost}");
        }
        count += told.iter().map(|entry| entry["seq"].as_u64()).collect::<HashSet<_>>().len();
    }
    archive.close().await;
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
    diary: &Diary,
    players: &mut JoinSet<Result<()>>,
) -> Result<(MatchId, Client)> {
    let mut clients = Vec::new();
    for (node, _) in cluster.nodes.iter().cycle().take(CLIENTS) {
        clients.push(field::connect(&node.address, &cluster.nodes[0].0.trust).await?);
    }
    let mut spec = MatchSpec::new(Urban::NAME, 1);
    spec.options.set("scenario", "roam");
    let city = play::create(&clients[0], spec).await?;
    for client in &clients[..WALKERS] {
        players.spawn(play::stand::<Urban>(client.clone(), city, diary.clone()));
    }
    for index in 0..RACES {
        let race = play::create(&clients[index], MatchSpec::new(Motocross::NAME, 1)).await?;
        let rider = clients[WALKERS + index + index / NODES].clone();
        players.spawn(play::stand::<Motocross>(rider, race, diary.clone()));
    }
    for index in 0..matches {
        let pair =
            [index, index + 1 + index / CLIENTS % NODES].map(|it| clients[it % CLIENTS].clone());
        players.spawn(play::duel(pair, diary.clone()));
        sleep(THINKING / 20).await;
    }
    Ok((city, clients.swap_remove(0)))
}

async fn measure(args: &Args, url: &str, data: &Path) -> Result<Report> {
    let mut cluster = Cluster { url, data, nodes: Vec::new() };
    cluster.fill().await?;
    let (diary, mut players) = (Diary::default(), JoinSet::new());
    let (city, walker) = populate(&cluster, args.matches as usize, &diary, &mut players).await?;
    sleep(AFTERMATH).await;
    let (mut rows, mut headline) = (Vec::new(), 0f64);
    for (fault, name, is_host) in FAULTS {
        spread(&walker, city, NODES).await?;
        tracing::info!("the fault is: {name}");
        let ((place, hosted), began) = (cluster.victim(city, is_host).await?, Instant::now());
        let away_ms = rounded(cluster.strike(fault, place, args).await?.as_secs_f64() * 1e3);
        sleep(AFTERMATH).await;
        if let Some(ended) = players.try_join_next() {
            ended?.context("a player has stopped")?;
        }
        let pauses_ms = [Carcassonne::NAME, Motocross::NAME, Urban::NAME]
            .map(|game| pause_ms(&diary, game, &(began..Instant::now())));
        headline = pauses_ms.iter().fold(headline, |worst, it| worst.max(it - away_ms));
        rows.push(json!({
            "fault": name, "of_the_city": if is_host { "host" } else { "tenant" },
            "matches_there": hosted, "postgres_away_ms": away_ms,
            "carcassonne_pause_ms": pauses_ms[0], "race_pause_ms": pauses_ms[1], "city_pause_ms": pauses_ms[2],
        }));
        cluster.fill().await?;
    }
    players.shutdown().await;
    let count = audit(&diary, &Database::new(Some(url), data)?).await?;
    tracing::info!("all {count} entries that were announced are in the log");
    for (node, _) in cluster.nodes {
        node.stop().await?;
    }
    let unit = "ms is the longest pause, beyond the time that Postgres was away";
    Ok(Report { name: "failover", rows, headline, unit })
}

pub async fn run(args: &Args, place: Place) -> Result<Report> {
    let (url, data) = for_cluster(place)?;
    in_own_schema(&url, async |url| measure(args, url, &data).await).await
}
