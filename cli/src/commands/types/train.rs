//! `types train`: learns a model of player types.

use std::path::PathBuf;

use anyhow::Result;
use bastide_analytics::{Model, Start, Thresholds, Training, cluster, limits, train};
use serde_json::json;

use super::source::Source;
use crate::{
    files::{check_not_input, check_writable, write_file},
    game::Games,
    output,
    storage::Storage,
};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    source: Source,
    /// Where to write the model
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
    /// Put it in force too
    #[arg(long)]
    install: bool,
    /// Ignore the labels, and find this many types [default without labels: 2 to 8, as fits best]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(2..=limits::TYPES as i64))]
    clusters: Option<u8>,
    /// Map features with these thresholds [default: 0.03,0.6, or by cross-validation]
    #[arg(long, value_name = "TF,NTF", value_parser = thresholds, group = "start")]
    thresholds: Option<Thresholds>,
    /// Start at random with this many states, in place of feature mapping
    #[arg(long, value_name = "STATES", value_parser = parse_states, group = "start")]
    random: Option<usize>,
    /// Start at random with 10 states, and prune them by BIC
    #[arg(long, group = "start")]
    prune: bool,
    /// The same seed and rows give the same model
    #[arg(long, value_name = "S", default_value_t = Training::default().seed)]
    seed: u64,
    /// What the insights page says of it [default: what it was trained on]
    #[arg(long, value_name = "TEXT")]
    note: Option<String>,
    /// Print a JSON object for each type
    #[arg(long)]
    json: bool,
}

fn thresholds(text: &str) -> Result<Thresholds, &'static str> {
    let share = |text: &str| text.trim().parse().ok().filter(|it| (0.0..=1.0).contains(it));
    let read = text
        .split_once(',')
        .and_then(|(tf, ntf)| Some(Thresholds { tf: share(tf)?, ntf: share(ntf)? }));
    read.ok_or("expected two numbers from 0 to 1, such as 0.03,0.6")
}

/// Parses the number of states of a hidden Markov model.
pub fn parse_states(text: &str) -> Result<usize, String> {
    let states = text.parse().ok().filter(|it| (1..=limits::STATES).contains(it));
    states.ok_or_else(|| format!("expected 1 to {} states", limits::STATES))
}

fn print(model: &Model, json: bool) -> Result<()> {
    let types = model.types().iter();
    if json {
        let line = |it: &bastide_analytics::PlayerType| json!({"type": it.name, "rows": it.rows, "states": it.hmm.states(), "iterations": it.iterations, "telling": it.telling});
        return types.map(line).try_for_each(output::line);
    }
    let rows = types.map(|it| {
        let [rows, states] = [it.rows.to_string(), it.hmm.states().to_string()];
        [it.name.clone(), rows, states, it.iterations.to_string(), it.telling.join(", ")]
    });
    output::line(output::table(["type", "rows", "states", "iterations", "tells it apart"], rows))
}

pub async fn run(args: Args, games: &Games, storage: &Storage) -> Result<()> {
    check_not_input(&args.output, &args.source.file)?;
    // An SQLite database shows as its path.
    check_not_input(&args.output, storage.database().map(|it| it.to_string()))?;
    check_writable(&args.output)?;
    let (mut corpus, origin) = args.source.read(games, storage).await?;
    let clusters = args.clusters.is_some() || corpus.labelled() == 0;
    if clusters {
        tracing::info!("finding types among {} rows without labels", corpus.rows());
        corpus = cluster(&corpus, args.clusters.map(usize::from), args.seed)?;
    }
    let (rows, left_out) = (corpus.rows(), corpus.rows() - corpus.labelled());
    if left_out > 0 {
        tracing::info!("{left_out} of {rows} rows have no label or no actions, and are left out");
    }
    let mut training = Training::default();
    let start = args.thresholds.map(Start::MappingWith).or(args.random.map(Start::Random));
    training.start = start.or(args.prune.then_some(Start::PruningRandom)).unwrap_or(training.start);
    training.seed = args.seed;
    let how = if clusters { "Found by clustering" } else { "Trained on" };
    let note = args.note.unwrap_or_else(|| format!("{how} {} {origin}.", corpus.labelled()));
    let model = train(&corpus, &training)?.with_note(&note);
    write_file(&args.output, (model.to_json() + "\n").as_bytes())?;
    if let Some(Thresholds { tf, ntf }) = model.thresholds() {
        tracing::info!("its features have a TF from {tf} and an NTF from {ntf:.2}");
    }
    if args.install {
        super::install(&model, args.source.game.as_deref(), games, storage).await?;
    }
    print(&model, args.json)
}
