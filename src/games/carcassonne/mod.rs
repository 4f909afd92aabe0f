//! Carcassonne's plugin, with its bots and records, and the subcommand `replay`.

mod replay;

use std::{path::Path, time::Duration};

use anyhow::{Context, Result};
use bastide_bots::{
    Contestant,
    carcassonne::{
        Greedy, Persona, Utility, Weights,
        search::{self, Budget, Search, Value},
    },
};
use bastide_carcassonne::{Carcassonne, record};
use bastide_cli::{BotFactory, Plugin, StoredMatch, files::read_text, storage::Storage};

use super::read_model;

const BOTS: &str = "greedy, utility, utility:easy, utility:medium, utility:hard, utility:FILE, \
    search[:50ms|:5000nodes][:FILE], builder, farmer, invader, blocker";
const WEIGHTS_BYTES: u64 = 64 * 1024;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Play Carcassonne records through the rules
    Replay(replay::Args),
}

pub async fn run(Command::Replay(args): Command, _: Storage) -> Result<()> {
    replay::run(&args)
}

pub fn plugin() -> Plugin<Carcassonne> {
    Plugin::turn_based()
        .bots(BOTS, bot)
        .house_bots(&[
            ("Easy bot", "utility:easy", 2000),
            ("Medium bot", "utility:medium", 2000),
            ("Hard bot", "utility:hard", 2000),
            // Each seat takes a core for 200 ms a move.
            ("Expert bot", "search", 16),
        ])
        .player_types(include_str!("../types/carcassonne.json"))
        .review(search::review)
        .option_examples("farms=off")
        .record(write_record)
}

fn budget(word: &str) -> Option<Budget> {
    let count = |unit| word.strip_suffix(unit)?.parse::<u32>().ok().map(u64::from);
    count("ms")
        .map(|ms| Budget::Time(Duration::from_millis(ms)))
        .or(count("nodes").map(Budget::Nodes))
}

/// `settings` are a budget, a file, both or neither.
fn searcher(spec: &str, settings: &str) -> Result<BotFactory<Carcassonne>> {
    const HINT: &str = "after `search:` comes a budget such as 50ms or 5000nodes, a file from `bastide train carcassonne`, or both";
    let (first, rest) = settings.split_once(':').unwrap_or((settings, ""));
    let (budget, file) = budget(first).map_or((Budget::default(), settings), |it| (it, rest));
    let model = |name, value: Value| {
        BotFactory::new(name, move |_| Ok(Contestant::bot(Search::new(value.clone(), budget))))
    };
    if file.is_empty() {
        return Ok(model(spec, Value::default()));
    }
    let (value, text) = read_model(file, HINT, Value::from_json)?;
    Ok(model("search:custom", value).identified_by(spec, text.as_bytes()))
}

fn bot(spec: &str) -> Result<Option<BotFactory<Carcassonne>>> {
    if let Some(&(name, persona)) = Persona::NAMED.iter().find(|(name, _)| *name == spec) {
        return Ok(Some(BotFactory::new(name, move |seed| {
            Ok(Contestant::bot(persona.player(seed)))
        })));
    }
    let utility = |name, weights: Weights| {
        BotFactory::new(name, move |seed| Ok(Contestant::bot(Utility::new(weights, seed))))
    };
    Ok(Some(match spec.split_once(':').unwrap_or((spec, "")) {
        ("greedy", "") => BotFactory::new(spec, |seed| Ok(Contestant::bot(Greedy::new(seed)))),
        ("search", settings) => searcher(spec, settings)?,
        ("utility", "" | "hard") => utility(spec, Weights::hard()),
        ("utility", "medium") => utility(spec, Weights::medium()),
        ("utility", "easy") => utility(spec, Weights::easy()),
        ("utility", file) => {
            let text = read_text(Path::new(file), WEIGHTS_BYTES)
                .context("after `utility:` comes easy, medium, hard or a file of weights")?;
            let weights = Weights::from_toml(&text).with_context(|| file.to_string())?;
            utility("utility:custom", weights).identified_by(spec, text.as_bytes())
        }
        _ => return Ok(None),
    }))
}

fn write_record(stored: &StoredMatch<Carcassonne>) -> Result<String> {
    let (StoredMatch { info, options, log, .. }, id) = (stored, stored.info.id.to_string());
    let events: Vec<_> = stored.events().cloned().collect();
    let record = record::from_events(&id, options, info.size, &events, info.seed_hash, log.seed)?;
    Ok(serde_json::to_string(&record)?)
}
