//! `types evaluate`: compares ways of training, in a table like that of Thawonmas's paper.

use std::{num::NonZero, path::PathBuf};

use anyhow::Result;
use bastide_analytics::{Method, Score, Start, Thresholds, evaluate};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use super::{rejection, source::Source};
use crate::{game::Games, output, storage::Storage};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    source: Source,
    /// Test on this file [default: train on half of the players, test on the rest, and swap]
    #[arg(long, value_name = "FILE")]
    test: Option<PathBuf>,
    /// Test on the first so many actions of each row too
    #[arg(long, value_name = "N", default_value = "100")]
    first: NonZero<usize>,
    /// Average over the seeds from 1 to this
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u64).range(1..=1000))]
    seeds: u64,
    /// What to compare
    #[arg(
        long,
        value_name = "A,B,…",
        value_delimiter = ',',
        default_value = "mapping,paper,pruning-equal,pruning-random,random,knn"
    )]
    methods: Vec<Family>,
    /// Measure who is `unknown` instead: each label, each label left out of training, and random rows
    #[arg(long, conflicts_with_all = ["methods", "first"])]
    unknown: bool,
    /// Print a JSON object for each line of the table
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Family {
    /// Feature mapping as `types train` does it
    Mapping,
    /// Feature mapping with the paper's thresholds, whatever they find
    Paper,
    PruningEqual,
    PruningRandom,
    Random,
    Knn,
}

impl Family {
    fn methods(self) -> &'static [(&'static str, Method)] {
        match self {
            Self::Mapping => &[("feature mapping", Method::Hmm(Start::Mapping))],
            Self::Paper => {
                &[("mapping at 0.03, 0.6", Method::Hmm(Start::MappingWith(Thresholds::PAPER)))]
            }
            Self::PruningEqual => &[("BIC pruning, equal", Method::Hmm(Start::PruningEqual))],
            Self::PruningRandom => &[("BIC pruning, random", Method::Hmm(Start::PruningRandom))],
            Self::Random => &[("best of 3 random", Method::Hmm(Start::Random(8)))],
            Self::Knn => &[
                ("1-NN on frequencies", Method::Neighbours(1)),
                ("5-NN on frequencies", Method::Neighbours(5)),
            ],
        }
    }
}

/// The mean and the standard deviation, to two decimals, unless there are no values.
fn spread(values: impl Iterator<Item = usize>) -> Option<[f64; 2]> {
    let values: Vec<_> = values.map(|value| value as f64).collect();
    let (count, mean) = (values.len() as f64, values.iter().sum::<f64>() / values.len() as f64);
    let variance =
        values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0).max(1.0);
    (count > 0.0).then(|| [mean, variance.sqrt()].map(|it| (it * 100.0).round() / 100.0))
}

pub async fn run(args: Args, games: &Games, storage: &Storage) -> Result<()> {
    let (corpus, _) = args.source.read(games, storage).await?;
    let test = args.test.as_deref().map(|file| args.source.format.corpus(file)).transpose()?;
    if args.unknown {
        return rejection::report(&corpus, test.as_ref(), args.seeds, args.json);
    }
    let methods: Vec<_> = args.methods.iter().flat_map(|family| family.methods()).collect();
    let style = ProgressStyle::with_template("{bar:40} {pos}/{len}  {msg}")?;
    let bar = ProgressBar::new(methods.len() as u64 * args.seeds).with_style(style);
    let (cuts, mut table) = ([usize::MAX, args.first.get()], Vec::new());
    for &(name, method) in methods {
        bar.set_message(name);
        let scores =
            (1..=args.seeds).map(|seed| evaluate(&corpus, test.as_ref(), method, seed, &cuts));
        let scores = scores.inspect(|_| bar.inc(1)).collect::<Result<Vec<Score>, _>>()?;
        let rows = scores[0].rows;
        let [whole, first] =
            [0, 1].map(|cut| spread(scores.iter().map(|it| it.right[cut])).unwrap_or_default());
        let states = spread(scores.iter().flat_map(|it| it.states.iter().copied()));
        let iterations = spread(scores.iter().flat_map(|it| &it.iterations).map(|&it| it as usize));
        if args.json {
            let part = |figure: Option<[f64; 2]>, at: usize| figure.map(|it| it[at]);
            let line = json!({
                "method": name, "rows": rows, "accuracy": whole[0] / rows as f64, "right": whole[0], "right_sd": whole[1],
                "first": args.first, "right_first": first[0], "right_first_sd": first[1],
                "states": part(states, 0), "states_sd": part(states, 1),
                "iterations": part(iterations, 0), "iterations_sd": part(iterations, 1),
            });
            bar.suspend(|| output::line(line))?;
        }
        let shown = |figure: Option<[f64; 2]>| {
            figure.map_or("-".into(), |[mean, sd]| format!("{mean:.1} ± {sd:.1}"))
        };
        let right = |it: [f64; 2]| {
            format!("{:.1}% ({} of {rows})", 100.0 * it[0] / rows as f64, shown(Some(it)))
        };
        table.push([name.into(), right(whole), right(first), shown(states), shown(iterations)]);
    }
    bar.finish_and_clear();
    if !args.json {
        let first = format!("from the first {} actions", args.first);
        output::line(output::table(["method", "accuracy", &first, "states", "iterations"], table))?;
    }
    Ok(())
}
