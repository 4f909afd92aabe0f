//! Carcassonne's plugin, with its bots and records, and the subcommand `replay`.

mod replay;

use std::path::Path;

use anyhow::{Context, Result};
use bastide_bots::{
    Contestant,
    carcassonne::{
        Utility, Weights, named,
        search::{self, Budget, Search, Value},
    },
};
use bastide_carcassonne::{Carcassonne, record};
use bastide_cli::{BotFactory, Plugin, StoredMatch, files::read_text, storage::Storage};

use super::{built_in, read_model};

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
        .option_examples("farms=off, expansions=river,abbot, hand=3")
        .record(write_record)
}

/// `settings` are a file, and perhaps a budget before it.
fn searcher(spec: &str, settings: &str) -> Result<BotFactory<Carcassonne>> {
    const HINT: &str = "after `search:` comes a budget such as 50ms or 5000nodes, a file from `bastide train carcassonne`, or both";
    let (first, rest) = settings.split_once(':').unwrap_or((settings, ""));
    let (budget, file) =
        Budget::parse(first).map_or((Budget::default(), settings), |it| (it, rest));
    let (value, text) = read_model(file, HINT, Value::from_json)?;
    let make = move |_: &_| Ok(Contestant::bot(Search::new(value.clone(), budget)));
    Ok(BotFactory::new("search:custom", make).identified_by(spec, text.as_bytes()))
}

fn bot(spec: &str) -> Result<Option<BotFactory<Carcassonne>>> {
    if let Some(bot) = built_in(spec, named, Contestant::bot) {
        return Ok(Some(bot));
    }
    Ok(Some(match spec.split_once(':') {
        Some(("search", settings)) => searcher(spec, settings)?,
        Some(("utility", file)) => {
            let text = read_text(Path::new(file), WEIGHTS_BYTES)
                .context("after `utility:` comes easy, medium, hard or a file of weights")?;
            let weights = Weights::from_toml(&text).with_context(|| file.to_string())?;
            let make = move |seed: &_| Ok(Contestant::bot(Utility::new(weights, seed)));
            BotFactory::new("utility:custom", make).identified_by(spec, text.as_bytes())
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
