//! Times an iteration of Baum-Welch for each label, beside the textbook's loops and hmmlearn.

use std::{path::PathBuf, process::Command, time::Instant};

use anyhow::{Context, Result, ensure};
use bastide_analytics::{Corpus, Hmm, Symbol};
use bastide_cli::{parse_states, read_corpus};
use bastide_protocol::Seed;
use serde_json::{Value, json};

use crate::harness::{Report, Usage, rounded};

const HMMLEARN: &str = include_str!("../../benches/hmmlearn_iteration.py");
/// Without a file: the labels, their rows, a row's actions, and the alphabet.
const MADE_UP: [u32; 4] = [20, 15, 1000, 29];

#[derive(clap::Args)]
pub struct Args {
    /// A CSV file of labelled actions [default: 300 random rows of 1,000 actions]
    file: Option<PathBuf>,
    #[arg(long, default_value = "8", value_parser = parse_states)]
    states: usize,
    #[arg(long, default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..=1000))]
    iterations: u32,
    /// A Python that has hmmlearn, to time that too
    #[arg(long, value_name = "PROGRAM", requires = "file")]
    python: Option<PathBuf>,
}

fn made_up() -> Result<Corpus> {
    let ([labels, rows, length, symbols], mut corpus) = (MADE_UP, Corpus::default());
    let names: Vec<_> = (0..symbols).map(|symbol| symbol.to_string()).collect();
    let mut dice = Seed::from_number(1).dice(0);
    for row in 0..labels * rows {
        let actions = (0..length).map(|_| names[dice.below(symbols) as usize].as_str());
        corpus.add("", Some(&(row % labels).to_string()), actions)?;
    }
    Ok(corpus)
}

/// Rabiner's scaled algorithm as it is printed, on flat tables. Gives the log-likelihood before it.
fn textbook(hmm: &mut Hmm, sequences: &[&[Symbol]]) -> Result<f64> {
    let (n, m) = (hmm.states(), hmm.symbols());
    let (a, b) = (hmm.transition().concat(), hmm.emission().concat());
    let (mut starts, mut moves, mut emits) = (vec![0.0; n], vec![0.0; n * n], vec![0.0; n * m]);
    let mut log_likelihood = 0.0;
    for sequence in sequences {
        let emitted = |t: usize, state: usize| b[state * m + usize::from(sequence[t])];
        let (mut alpha, mut scales) = (vec![0.0; sequence.len() * n], vec![0.0; sequence.len()]);
        for t in 0..sequence.len() {
            for j in 0..n {
                let from = |i: usize| alpha[(t - 1) * n + i] * a[i * n + j];
                let into = if t == 0 { hmm.start()[j] } else { (0..n).map(from).sum() };
                alpha[t * n + j] = into * emitted(t, j);
                scales[t] += alpha[t * n + j];
            }
            alpha[t * n..][..n].iter_mut().for_each(|odds| *odds /= scales[t]);
            log_likelihood += scales[t].ln();
        }
        let (mut beta, mut next) = (vec![1.0; n], vec![0.0; n]);
        for t in (0..sequence.len()).rev() {
            for j in 0..n {
                let gamma = alpha[t * n + j] * beta[j];
                emits[j * m + usize::from(sequence[t])] += gamma;
                starts[j] += if t == 0 { gamma } else { 0.0 };
                next[j] = emitted(t, j) * beta[j] / scales[t];
            }
            for i in (0..n).take_while(|_| t > 0) {
                beta[i] = 0.0;
                for j in 0..n {
                    beta[i] += a[i * n + j] * next[j];
                    moves[i * n + j] += alpha[(t - 1) * n + i] * a[i * n + j] * next[j];
                }
            }
        }
    }
    let shares = |counts: &[f64]| {
        let total: f64 = counts.iter().sum();
        counts.iter().map(|count| count / total).collect()
    };
    let rows = |counts: &[f64], width| counts.chunks(width).map(shares).collect();
    *hmm = Hmm::new(shares(&starts), rows(&moves, n), rows(&emits, m))?;
    Ok(log_likelihood)
}

fn hmmlearn(args: &Args) -> Result<Option<Value>> {
    let Some((python, file)) = args.python.as_ref().zip(args.file.as_ref()) else {
        return Ok(None);
    };
    let mut command = Command::new(python);
    command.args(["-c", HMMLEARN]).arg(file);
    command.args([args.states.to_string(), args.iterations.to_string()]);
    let ran = command.output().with_context(|| format!("cannot run {}", python.display()))?;
    ensure!(ran.status.success(), "hmmlearn failed: {}", String::from_utf8_lossy(&ran.stderr));
    Ok(Some(serde_json::from_slice(&ran.stdout)?))
}

pub fn run(args: &Args) -> Result<Report> {
    let corpus = args.file.as_deref().map_or_else(made_up, read_corpus)?;
    let labels = corpus.by_label();
    ensure!(!labels.is_empty(), "no row has a label");
    type Iterate<'a> = &'a (dyn Fn(&mut Hmm, &[&[Symbol]]) -> Result<f64> + Sync);
    // The CPU and wall seconds of an iteration, and the log-likelihood before the last.
    let measure = |threads: usize, iterate: Iterate| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build()?.install(|| {
            let mut dice = Seed::from_number(1).dice(0);
            let random = |_| Hmm::random(args.states, corpus.symbols(), &mut dice);
            let mut hmms: Vec<_> = labels.iter().map(random).collect();
            let (cpu, began, mut log_likelihood) = (Usage::own_thread(), Instant::now(), 0.0);
            for _ in 0..args.iterations {
                let each = hmms.iter_mut().zip(&labels).map(|(hmm, rows)| iterate(hmm, rows));
                log_likelihood = each.sum::<Result<f64>>()?;
            }
            let times = [Usage::own_thread() - cpu, began.elapsed()];
            anyhow::Ok((times.map(|it| (it / args.iterations).as_secs_f64()), log_likelihood))
        })
    };
    let ours: Iterate = &|hmm, rows| Ok(hmm.reestimate(rows, 0.0));
    let cores = std::thread::available_parallelism()?.get();
    let (own, plain, shared) = (measure(1, ours)?, measure(1, &textbook)?, measure(cores, ours)?);
    // What is not measured is NaN, which JSON writes as null.
    let row = |engine: &str, threads: usize, ([cpu_s, wall_s], log_likelihood): ([f64; 2], f64)| {
        let cpu_s = if threads == 1 { cpu_s } else { f64::NAN };
        json!({
            "engine": engine, "threads": threads, "cpu_s": rounded(cpu_s), "wall_s": rounded(wall_s),
            "times_ours": rounded(cpu_s / own.0[0]), "log_likelihood": log_likelihood.round(),
        })
    };
    let mut rows = Vec::from_iter(hmmlearn(args)?.map(|it| {
        let engine = format!("hmmlearn {}", it["version"].as_str().unwrap_or_default());
        row(&engine, 1, ([it["cpu_s"].as_f64().unwrap_or(f64::NAN), f64::NAN], f64::NAN))
    }));
    rows.extend([row("textbook", 1, plain), row("ours", 1, own), row("ours", cores, shared)]);
    Ok(Report::new("hmm", rows, rounded(own.0[0]), "CPU seconds per iteration"))
}
