//! `train`: trains the bots that learn.

mod imitate;

use std::{
    fs::File,
    io::{BufRead, BufReader, Read},
    num::NonZero,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use bastide_bots::{
    carcassonne::search,
    motocross::{Progress, Training, train},
};
use bastide_cli::{
    files::{check_not_input, check_writable, write_file},
    output,
    storage::Storage,
};
use bastide_motocross::{Input, Observation};
use serde::Deserialize;

use crate::games::motocross::Beat;

/// About four hours of riding.
const RECORDING_BYTES: u64 = 1 << 30;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Train a bot, or an imitation of a player
    #[command(subcommand)]
    Train(Model),
}

#[derive(clap::Subcommand)]
pub enum Model {
    /// The motocross bot `neural`. The defaults give the shipped weights
    Rider(Rider),
    /// The position value of `search`, by TD(λ) in self-play. The defaults give the shipped one
    Carcassonne(Carcassonne),
    /// A rider or a city agent that plays as one player did
    Imitate(imitate::Args),
}

#[derive(clap::Args)]
pub struct Carcassonne {
    /// Where to write the value, for `--bots search:FILE`
    #[arg(short, long, value_name = "FILE", default_value = "value.json")]
    output: PathBuf,
    /// The same seed and settings give the same value
    #[arg(long, value_name = "S", default_value_t = search::Training::default().seed)]
    seed: u64,
    /// The games of self-play
    #[arg(long, value_name = "N", default_value_t = search::Training::default().games)]
    games: u32,
    /// How far back a surprise reaches, from 0 to 1
    #[arg(long, default_value_t = search::Training::default().lambda)]
    lambda: f32,
    /// The threads to use [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZero<usize>>,
}

#[derive(clap::Args)]
pub struct Rider {
    /// Where to write the weights, for `--bots neural:FILE`
    #[arg(short, long, value_name = "FILE", default_value = "rider.json")]
    output: PathBuf,
    /// The same seed and settings give the same weights
    #[arg(long, value_name = "S", default_value_t = Training::default().seed)]
    seed: u64,
    /// The seeded tracks to train on, from seed 1000000 up
    #[arg(long, value_name = "N", default_value_t = Training::default().tracks)]
    tracks: u32,
    /// The rounds of recording `line` and learning by back-propagation
    #[arg(long, value_name = "N", default_value_t = Training::default().lessons)]
    lessons: u32,
    /// The generations of evolution that follow
    #[arg(long, value_name = "N", default_value_t = Training::default().generations)]
    generations: u32,
    /// More riding to learn from, as `export --seat` prints it
    #[arg(long, value_name = "FILE")]
    recorded: Vec<PathBuf>,
    /// The threads to use [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZero<usize>>,
}

pub async fn run(Command::Train(model): Command, storage: Storage) -> Result<()> {
    match model {
        Model::Rider(args) => rider(&args),
        Model::Carcassonne(args) => value(&args),
        Model::Imitate(args) => imitate::run(args, &storage).await,
    }
}

fn value(args: &Carcassonne) -> Result<()> {
    let mut training = search::Training::default();
    (training.seed, training.games, training.lambda) = (args.seed, args.games, args.lambda);
    training.threads = args.threads.unwrap_or(training.threads);
    check_writable(&args.output)?;
    let bar = output::progress(args.games.into(), "games")?;
    let value = search::train(&training, |games, error| {
        bar.set_position(games.into());
        bar.set_message(format!("error {error:.1} points"));
    })?;
    bar.finish_and_clear();
    write_file(&args.output, value.to_json().as_bytes())?;
    output::line(format_args!("Play it as search:{}", args.output.display()))
}

fn rider(args: &Rider) -> Result<()> {
    check_not_input(&args.output, &args.recorded)?;
    let mut training = Training::default();
    (training.seed, training.tracks) = (args.seed, args.tracks);
    (training.lessons, training.generations) = (args.lessons, args.generations);
    training.threads = args.threads.unwrap_or(training.threads);
    for file in &args.recorded {
        let riding = recording(file).with_context(|| format!("cannot read {}", file.display()))?;
        training.recorded.extend(riding);
    }
    check_writable(&args.output)?;

    let bar = output::progress(u64::from(args.lessons) + u64::from(args.generations), "steps")?;
    let weights = train(&training, |step| {
        bar.inc(1);
        match step {
            Progress::Lesson { examples, error, .. } => {
                bar.set_message(format!("learning {examples} examples, error {error:.3}"));
            }
            Progress::Generation { speed_mps, .. } => {
                bar.set_message(format!("evolving at {speed_mps:.1} m/s"));
            }
            _ => {}
        }
    })?;
    bar.finish_and_clear();
    write_file(&args.output, weights.to_json().as_bytes())?;
    output::line(format_args!("Race it as neural:{}", args.output.display()))
}

/// The ticks of an export. Its other lines are passed over.
fn recording(file: &Path) -> Result<Vec<(Observation, Input)>> {
    #[derive(Deserialize)]
    struct Tagged {
        r#type: String,
    }
    let file = File::open(file)?;
    let fits = file.metadata()?.len() <= RECORDING_BYTES;
    ensure!(fits, "it is larger than the limit of {RECORDING_BYTES} bytes");
    let mut riding = Vec::new();
    for (line, number) in BufReader::new(file.take(RECORDING_BYTES)).lines().zip(1u64..) {
        let (line, place) = (line?, || format!("line {number}"));
        let line = line.trim_start_matches('\u{feff}').trim();
        if !line.is_empty()
            && serde_json::from_str::<Tagged>(line).with_context(place)?.r#type == "tick"
        {
            let beat: Beat = serde_json::from_str(line).with_context(place)?;
            riding.push((beat.view, beat.input));
        }
    }
    ensure!(!riding.is_empty(), "it holds no riding; make it with `bastide export MATCH --seat N`");
    Ok(riding)
}
