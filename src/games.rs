//! The games of this program, and what the command line knows of each.

use std::path::Path;

use anyhow::{Context, Result};
use bastide_bots::carcassonne::{Greedy, Utility, Weights};
use bastide_carcassonne::{Carcassonne, record};
use bastide_protocol::{Game, MatchInfo};
use bastide_server::MatchLog;

use crate::{model::Model, place::read_text};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Name {
    Carcassonne,
}

/// Evaluates `$body` with `$G` as the type of the game that `$name` names.
macro_rules! with_game {
    ($name:expr, $G:ident => $body:expr) => {
        match $name {
            $crate::games::Name::Carcassonne => {
                type $G = bastide_carcassonne::Carcassonne;
                $body
            }
        }
    };
}
pub(crate) use with_game;

pub fn all() -> impl Iterator<Item = Name> {
    <Name as clap::ValueEnum>::value_variants().iter().copied()
}

pub fn host_all(builder: bastide_server::Builder) -> bastide_server::Builder {
    all().fold(builder, |builder, name| with_game!(name, G => builder.game::<G>()))
}

pub trait Offered: Game {
    /// The house bots, each with its name and its model. A host who wants fewer gets the first.
    const HOUSE: &[(&str, &str)];
    /// The most seats that one house bot holds at once.
    const HOUSE_SEATS: usize;
    /// The game's own models, for a message.
    const MODELS: &str;

    /// The game's own model that `spec` names, if it names one.
    fn model(spec: &str) -> Result<Option<Model<Self>>>;

    /// The record of a match, as one line.
    fn record(info: &MatchInfo, log: MatchLog<Self::Event>) -> Result<String>;
}

const WEIGHTS_BYTES: u64 = 64 * 1024;

impl Offered for Carcassonne {
    const HOUSE: &[(&str, &str)] = &[
        ("Easy bot", "utility:easy"),
        ("Medium bot", "utility:medium"),
        ("Hard bot", "utility:hard"),
    ];
    const HOUSE_SEATS: usize = 2000;
    const MODELS: &str =
        "greedy, utility, utility:easy, utility:medium, utility:hard, utility:FILE";

    fn model(spec: &str) -> Result<Option<Model<Self>>> {
        let utility =
            |name, weights: Weights| Model::new(name, move |seed| Ok(Utility::new(weights, seed)));
        Ok(Some(match spec.split_once(':').unwrap_or((spec, "")) {
            ("greedy", "") => Model::new(spec, |seed| Ok(Greedy::new(seed))),
            ("utility", "" | "hard") => utility(spec, Weights::hard()),
            ("utility", "medium") => utility(spec, Weights::medium()),
            ("utility", "easy") => utility(spec, Weights::easy()),
            ("utility", file) => {
                let text = read_text(Path::new(file), WEIGHTS_BYTES)
                    .context("after `utility:` comes easy, medium, hard or a file of weights")?;
                let weights = Weights::from_toml(&text).with_context(|| file.to_string())?;
                utility("utility:custom", weights).told_apart_by(spec, text.as_bytes())
            }
            _ => return Ok(None),
        }))
    }

    fn record(info: &MatchInfo, log: MatchLog<Self::Event>) -> Result<String> {
        let events: Vec<_> = log.entries.iter().filter_map(|it| it.body.event().cloned()).collect();
        let (id, options) = (info.id.to_string(), info.options.read()?);
        let record =
            record::from_events(&id, &options, info.size, &events, info.seed_hash, log.seed)?;
        Ok(serde_json::to_string(&record)?)
    }
}
