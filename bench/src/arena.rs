//! Measures how soon an arena pairs its bots again, and what it does to the moves of other players.

use std::{
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail, ensure};
use bastide_bots::{Bot, BotError, Contestant, Decision, Entry, Random, Turn, compete};
use bastide_carcassonne::{Carcassonne, Move};
use bastide_client::{Client, Trust};
use bastide_protocol::{
    Dice, Game, MatchInfo, Request, Seat, Seed,
    tournament::{OpenTo, TournamentOrder, TournamentSpec, TournamentSystem},
};
use serde_json::{Value, json};
use tokio::{runtime, task::JoinSet, time::sleep};

use crate::harness::{
    Environment, Report, ServerProcess, clients,
    duels::{Player, duel_until},
    quantile_ms, rounded,
};

const DUELS: usize = 20;
const THINK: Duration = Duration::from_millis(200);

#[derive(clap::Args)]
pub struct Args {
    /// The bots in the arena
    #[arg(long, default_value_t = 500, value_parser = clap::value_parser!(u32).range(2..=1000))]
    bots: u32,
    /// How long each of them thinks about a move, on average. With 0 they play as fast as the server lets them
    #[arg(long, value_name = "MS", default_value_t = 200, value_parser = clap::value_parser!(u64).range(..=2000))]
    think_ms: u64,
    /// How long to measure without the arena, and again with it
    #[arg(long, default_value_t = 60, value_parser = clap::value_parser!(u64).range(5..=600))]
    seconds: u64,
}

/// When each of one bot's games began for it, and when each ended.
#[derive(Default)]
struct Times {
    starts: Vec<Instant>,
    ends: Vec<Instant>,
    moves: usize,
}

impl Times {
    /// From the end of each game to its first turn in the next, or to `now` if it still waits.
    fn waits(&self, now: Instant) -> impl Iterator<Item = Duration> {
        let nexts = self.starts.iter().skip(1).copied().chain([now]);
        self.ends.iter().zip(nexts).map(|(&end, next)| next.saturating_duration_since(end))
    }
}

/// Plays at random, and sleeps for its thinking, as a bot on another machine would seem to.
struct Sleeper {
    random: Random,
    pace: Dice,
    think: Duration,
    times: Arc<Mutex<Times>>,
}

impl Sleeper {
    fn note(&self, change: impl FnOnce(&mut Times)) {
        if let Ok(mut times) = self.times.lock() {
            change(&mut times);
        }
    }
}

impl Bot<Carcassonne> for Sleeper {
    fn decide(&mut self, turn: &Turn<'_, Carcassonne>) -> Result<Decision<Move>, BotError> {
        std::thread::sleep(self.think.mul_f64(0.5 + self.pace.unit()));
        self.note(|times| times.moves += 1);
        self.random.decide(turn)
    }

    fn start(&mut self, _: &MatchInfo, _: Seat) {
        self.note(|times| times.starts.push(Instant::now()));
    }

    fn end(&mut self, _: &MatchInfo) {
        self.note(|times| times.ends.push(Instant::now()));
    }
}

async fn play(
    (address, trust): (String, Trust),
    entry: Entry,
    (number, think): (u32, Duration),
    times: Arc<Mutex<Times>>,
) -> Result<()> {
    let client = Client::connect(&address, trust).await?;
    client.sign_up(&format!("Bot {number}"), clients::model("sleeper")).await?;
    let mut seeds = (u64::from(number) << 32..).map(Seed::from_number);
    let make = |_: &_| {
        let seed = seeds.next().ok_or_else(|| BotError::new("it has no seed left"))?;
        Ok(Contestant::bot(Sleeper {
            random: Random::new(&seed),
            pace: seed.dice(0),
            think,
            times: times.clone(),
        }))
    };
    Ok(compete::<Carcassonne>(&client, &entry, make).await.map(drop)?)
}

/// Threads for the arena's bots. They share the cores with the server only for want of other machines, so
/// they give way to it and to the players who are measured.
fn bots_threads(bots: u32) -> Result<runtime::Runtime> {
    let mut threads = runtime::Builder::new_multi_thread();
    threads.enable_all().max_blocking_threads(bots as usize + 8);
    #[cfg(target_os = "linux")]
    threads.on_thread_start(|| {
        let _ = rustix::process::setpriority_process(None, 19);
    });
    Ok(threads.build()?)
}

fn row(name: &str, moves: &[Duration]) -> Value {
    json!({
        "run": name, "move_p50_ms": quantile_ms(moves, 0.5), "move_p99_ms": quantile_ms(moves, 0.99),
        "arena_moves_per_s": null, "arena_games": null, "wait_p50_ms": null, "wait_p99_ms": null, "longest_wait_ms": null,
    })
}

async fn measure(
    args: &Args,
    server: &ServerProcess,
    threads: &runtime::Handle,
) -> Result<Vec<Value>> {
    let (time, mut pairs) = (Duration::from_secs(args.seconds), Vec::new());
    for _ in 0..DUELS {
        pairs.push(Player::bots(server).await?);
    }
    tracing::info!("measuring alone");
    let alone = row("alone", &duel_until(&mut pairs, THINK, Instant::now() + time).await?);

    let organiser = Client::connect(&server.address, server.trust.clone()).await?;
    organiser
        .request(Request::Register {
            name: "Organiser".into(),
            password: "an arena of bots".into(),
        })
        .await?;
    let spec = TournamentSpec {
        title: "Arena".into(),
        game: Carcassonne::NAME.into(),
        system: TournamentSystem::Arena,
        open_to: Some(OpenTo::Bots),
        ..TournamentSpec::default()
    };
    let (id, mut bots) = (organiser.create_tournament(spec, None).await?.id, JoinSet::new());
    let times: Vec<Arc<Mutex<Times>>> = (0..args.bots).map(|_| Arc::default()).collect();
    for (number, times) in (0..).zip(&times) {
        let (way, think) =
            ((server.address.clone(), server.trust.clone()), Duration::from_millis(args.think_ms));
        bots.spawn_on(play(way, Entry::new(&id, None), (number, think), times.clone()), threads);
        sleep(Duration::from_millis(5)).await;
    }
    let playing = async {
        while organiser.tournament(&id, None, None).await?.entrants < args.bots {
            sleep(Duration::from_millis(200)).await;
        }
        tracing::info!("measuring beside the arena");
        organiser.tournament(&id, None, Some(TournamentOrder::Start)).await?;
        let began = Instant::now();
        anyhow::Ok((duel_until(&mut pairs, THINK, began + time).await?, began))
    };
    let (moves, began) = tokio::select! {
        measured = playing => measured?,
        Some(ended) = bots.join_next() => bail!("a bot has left the arena: {ended:?}"),
    };
    let (now, mut waits, mut arena_moves) = (Instant::now(), Vec::new(), 0);
    for times in &times {
        let times = times.lock().ok().context("a bot has panicked")?;
        ensure!(!times.starts.is_empty(), "a bot was never paired");
        waits.extend(times.waits(now));
        arena_moves += times.moves;
    }
    let mut beside = row("beside the arena", &moves);
    beside["arena_moves_per_s"] = (arena_moves as f64 / (now - began).as_secs_f64()).round().into();
    beside["arena_games"] = organiser.tournament(&id, None, None).await?.games.into();
    for (key, share) in [("wait_p50_ms", 0.5), ("wait_p99_ms", 0.99), ("longest_wait_ms", 1.0)] {
        beside[key] = quantile_ms(&waits, share).into();
    }
    Ok(vec![alone, beside])
}

pub async fn run(args: &Args, env: &Environment) -> Result<Report> {
    bastide_cli::raise_file_limit();
    let threads = bots_threads(args.bots)?;
    let rows = env.with_database(async |url, data| {
        let server = ServerProcess::serve("", data, Some(url)).await?;
        let rows = measure(args, &server, threads.handle()).await;
        server.stop().await.and(rows)
    });
    let rows = rows.await;
    threads.shutdown_background();
    let rows = rows?;
    let [alone, beside] = [0, 1].map(|row| rows[row]["move_p99_ms"].as_f64().unwrap_or(f64::NAN));
    Ok(Report::new(
        "arena",
        rows,
        rounded(beside / alone),
        "times the p99 of a move on a server without the arena",
    ))
}
