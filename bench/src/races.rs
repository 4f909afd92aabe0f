//! Runs many races on one core. The server is `bastide serve`, with all its threads on that core,
//! and the riders replay the inputs of a recorded race from the other cores.

use std::{
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    thread,
    time::Duration,
};

use anyhow::{Context, Result, anyhow, ensure};
use bastide_bots::{BotError, Driver, motocross::field_trial};
use bastide_client::Pilot;
use bastide_motocross::{Event, Input, Motocross, Observation, Options, Track};
use bastide_netcode::RealTime;
use bastide_protocol::{Game, MatchInfo, Seat, Seed, Tick};
use serde_json::{Value, json};
use tokio::{
    runtime,
    sync::Semaphore,
    task::{JoinSet, spawn_blocking},
    time::sleep,
};

use crate::harness::{
    Environment, Metrics, Report, ServerProcess, Usage,
    clients::{self, RIDERS},
    rounded,
};

const TRACK: &str = Track::NAMES[0];
const LAPS: u32 = 4;

#[derive(Clone, Copy, clap::Args)]
pub struct Args {
    /// Races in play, each with eight connections
    #[arg(long, default_value_t = 32, value_parser = clap::value_parser!(u32).range(1..=500))]
    races: u32,
    /// How long to measure
    #[arg(long, default_value_t = 60, value_parser = clap::value_parser!(u64).range(1..=100))]
    seconds: u64,
}

/// A rider whose input at each beat is kept.
struct RecordingDriver(Box<dyn Driver<Motocross>>, Vec<Input>);

impl Driver<Motocross> for RecordingDriver {
    fn drive(&mut self, seen: &Observation) -> Result<Input, BotError> {
        self.0.drive(seen).inspect(|&input| self.1.push(input))
    }

    fn start(&mut self, info: &MatchInfo, seat: Seat, options: &Options) {
        self.0.start(info, seat, options);
    }
}

/// Each seat's inputs in one race.
struct Recording {
    inputs: Vec<Vec<Input>>,
    /// The tick at which its gate dropped.
    starts: u64,
    /// The share of a core that its rules and physics take, with no server round them.
    core_share: f64,
}

impl Recording {
    fn make() -> Result<Self> {
        let track: Track = TRACK.parse()?;
        let recorded = |seat| RecordingDriver(clients::driver(Seat(seat)), Vec::new());
        let mut riders: Vec<_> = (0..RIDERS).map(recorded).collect();
        let mut field: Vec<_> = riders.iter_mut().map(|it| it as &mut dyn Driver<_>).collect();
        field_trial(&mut field, &track, LAPS)?;
        let inputs = riders.into_iter().map(|it| it.1).collect();
        let mut recording = Self { inputs, starts: 0, core_share: 0.0 };

        let options = Options::on(track).with_laps(LAPS);
        let mut race = Motocross::new(&options, RIDERS, &Seed::from_number(0))?;
        let ready = |seat| Event::Ready { seat: Seat(seat), tick: Tick(0) };
        let mut events: Vec<_> = (0..RIDERS).map(ready).collect();
        let (mut tick, cpu) = (0, || Usage::now().cpu(std::process::id()));
        let before = cpu();
        while !race.is_over() {
            events.iter().try_for_each(|event| race.apply(event))?;
            while let Some(event) = race.chance() {
                race.apply(&event)?;
            }
            (0..RIDERS).map(Seat).for_each(|it| race.steer(it, recording.input(it, tick).into()));
            tick += 1;
            events = race.tick(Tick(tick));
        }
        let period = Motocross::tick_period(&options).context("a race ticks")?;
        recording.core_share = (cpu() - before).div_duration_f64(period * tick as u32);
        recording.starts = race.view(None).starts.context("the race did not start")?.0;
        Ok(recording)
    }

    fn input(&self, seat: Seat, tick: u64) -> Input {
        let beat = tick / u64::from(Motocross::TICKS_PER_BEAT);
        self.inputs[seat.index()].get(beat as usize).copied().unwrap_or_default()
    }
}

pub async fn run(args: &Args, env: &Environment) -> Result<Report> {
    let cores = core_affinity::get_core_ids().unwrap_or_default();
    ensure!(cores.len() > 1, "this benchmark needs a core for the server and one for the riders");
    let (data, recording) = (env.data.clone(), Arc::new(Recording::make()?));

    // A process inherits the core of the thread that starts it.
    let (own, handle) = (cores[0], runtime::Handle::current());
    let starting = thread::spawn(move || {
        let is_pinned = core_affinity::set_for_current(own);
        ensure!(is_pinned, "this system cannot keep a process on one core");
        handle.block_on(ServerProcess::serve("", &data, None))
    });
    let server =
        spawn_blocking(|| starting.join()).await?.ok().context("the server did not start")??;
    let (others, started) = (cores[1..].to_vec(), AtomicUsize::new(0));
    let mut load = runtime::Builder::new_multi_thread();
    load.enable_all().worker_threads(others.len()).on_thread_start(move || {
        core_affinity::set_for_current(others[started.fetch_add(1, Relaxed) % others.len()]);
    });
    let load = load.build()?;
    let hosted = load.spawn(measure(*args, server, recording.clone())).await;
    load.shutdown_background();
    let (headline, hosted) = hosted??;

    let cell = |key: &String| (key.clone(), Value::Null);
    let mut alone: Value =
        hosted.as_object().into_iter().flat_map(|it| it.keys()).map(cell).collect();
    alone["run"] = "rules and physics alone".into();
    alone["core_share"] = rounded(recording.core_share * f64::from(args.races)).into();
    let unit = "of the ticks ran over 10 ms behind schedule";
    Ok(Report::new("races", vec![alone, hosted], headline, unit))
}

/// The share of late ticks, and the server's row.
async fn measure(
    args: Args,
    server: ServerProcess,
    recording: Arc<Recording>,
) -> Result<(f64, Value)> {
    tracing::info!("starting {} races of {RIDERS}", args.races);
    let mut tables = Vec::new();
    for _ in 0..args.races {
        tables.extend(clients::line_up(&server.address, &server.trust, TRACK, LAPS).await?);
    }
    let (mut riders, on_the_way) = (JoinSet::new(), Arc::new(Semaphore::new(0)));
    for table in tables {
        let (seat, recording) = (table.seat().context("a rider has no seat")?, recording.clone());
        let mut tell = Some(on_the_way.clone());
        riders.spawn(clients::ride(Pilot::blind(table).await?, move |pilot, tick| {
            let Some(raced) = clients::raced(pilot, tick) else { return Ok(Input::default()) };
            tell.take().inspect(|it| it.add_permits(1));
            Ok(recording.input(seat, recording.starts + raced))
        }));
    }
    let measuring = async {
        on_the_way.acquire_many(args.races * RIDERS).await?.forget();
        let before = Metrics::of(&server.address).await?;
        sleep(Duration::from_secs(args.seconds)).await;
        before.until_now().await
    };
    let run = tokio::select! {
        measured = measuring => measured?,
        Some(ended) = riders.join_next() => return ended?.and(Err(anyhow!("a race ended too soon"))),
    };
    let late = run.late_share()?;
    let row = json!({
        "run": "server", "core_share": rounded(run.cores(server.id)),
        "ticks_per_s": run.per_second("ticks")?, "late_share": late,
        "missing_input_share": run.share("missing_inputs", "inputs")?,
        "mib": run.after.usage.resident_bytes(server.id) >> 20,
    });
    server.stop().await?;
    Ok((late, row))
}
