//! Runs many races on one core. The server is `bastide serve`, with all its threads on that core,
//! and the riders replay the inputs of a recorded race from the other cores.

use std::{sync::Arc, time::Duration};

use anyhow::{Context, Result, anyhow};
use bastide_bots::{BotError, Driver, motocross::field_trial};
use bastide_client::Pilot;
use bastide_motocross::{Event, Input, Motocross, Observation, Options, Track};
use bastide_netcode::RealTime;
use bastide_protocol::{Game, MatchInfo, Seat, Seed, Tick};
use serde_json::{Value, json};
use tokio::{sync::Semaphore, task::JoinSet, time::sleep};

use crate::harness::{
    Colyseus, Environment, Metrics, Report, ServerProcess, Usage,
    clients::{self, RIDERS},
    on_one_core, rounded,
};

const TRACK: &str = Track::NAMES[0];
const LAPS: u32 = 4;

/// A rider of Colyseus sends thirty inputs a second.
const INPUT_PERIOD_MS: u32 = 33;

#[derive(Clone, clap::Args)]
pub struct Args {
    /// Races in play, each with eight connections
    #[arg(long, default_value_t = 64, value_parser = clap::value_parser!(u32).range(1..=500))]
    races: u32,
    /// How long to measure
    #[arg(long, default_value_t = 60, value_parser = clap::value_parser!(u64).range(1..=100))]
    seconds: u64,
    #[command(flatten)]
    colyseus: Colyseus,
}

impl Args {
    fn per_rider(&self, total: f64) -> f64 {
        rounded(total / f64::from(self.races * RIDERS))
    }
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
    let recording = Arc::new(Recording::make()?);
    let load = |server| measure(args.clone(), server, recording.clone());
    let (headline, hosted) = on_one_core(&env.data, load).await?;
    let other = |name: &str, cores: f64| {
        let cell = |key: &String| (key.clone(), Value::Null);
        let mut row: Value =
            hosted.as_object().into_iter().flat_map(|it| it.keys()).map(cell).collect();
        (row["run"], row["core_share"]) = (name.into(), rounded(cores).into());
        row["us_per_rider_s"] = args.per_rider(cores * 1e6).into();
        row
    };
    let mut rows =
        vec![other("rules and physics alone", recording.core_share * f64::from(args.races))];
    let peer = args.colyseus.serve("race", [args.races, RIDERS, INPUT_PERIOD_MS]).await?;
    rows.extend(peer.map(|peer| other("Colyseus", peer.cpu_s / peer.seconds)));
    rows.push(hosted);
    let unit = "is the share of the ticks that ran over 10 ms behind schedule";
    Ok(Report::new("races", rows, headline, unit))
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
        "us_per_rider_s": args.per_rider(run.cores(server.id) * 1e6),
        "frames_per_rider_s": args.per_rider(run.per_second("frames")?),
        "ticks_per_s": run.per_second("ticks")?, "late_share": late,
        "missing_input_share": run.share("missing_inputs", "inputs")?,
        "mib": run.after.usage.resident_bytes(server.id) >> 20,
    });
    server.stop().await?;
    Ok((late, row))
}
