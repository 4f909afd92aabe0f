//! The games of this program, and what the command line knows of each.

mod carcassonne;
mod motocross;

use anyhow::{Context, Result};
use bastide_bots::{Contestant, Exec};
use bastide_protocol::{Game, Options, Seat, motion::Reel};
use bastide_server::Builder;
pub use motocross::{Beat, track, weights};
use serde_json::{Map, Value};

use crate::{export::Stored, model::Model};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Name {
    Carcassonne,
    Motocross,
}

/// Evaluates `$body` with `$G` as the type of the game that `$name` names.
macro_rules! with_game {
    ($name:expr, $G:ident => $body:expr) => {
        match $name {
            $crate::games::Name::Carcassonne => {
                type $G = bastide_carcassonne::Carcassonne;
                $body
            }
            $crate::games::Name::Motocross => {
                type $G = bastide_motocross::Motocross;
                $body
            }
        }
    };
}
pub(crate) use with_game;

pub fn all() -> impl Iterator<Item = Name> {
    <Name as clap::ValueEnum>::value_variants().iter().copied()
}

pub fn named(game: &str) -> Result<Name> {
    let found = all().find(|&name| with_game!(name, G => G::NAME == game));
    found.with_context(|| format!("this program does not know the game {game}"))
}

pub fn host_all(builder: Builder) -> Builder {
    all().fold(builder, |builder, name| with_game!(name, G => G::host(builder)))
}

pub trait Offered: Game {
    /// The house bots, each with its name and its model. A host who wants fewer gets the first.
    const HOUSE: &[(&str, &str)];
    /// The most seats that one house bot holds at once.
    const HOUSE_SEATS: usize;
    /// The game's own models, for a message.
    const MODELS: &str;
    /// What people call a score, and its worth in that unit.
    const SCORE: (&str, f64) = ("score", 1.0);

    fn host(builder: Builder) -> Builder;

    /// The game's own model that `spec` names, if it names one.
    fn model(spec: &str) -> Result<Option<Model<Self>>>;

    /// A program as a player of this game.
    fn exec(program: Exec) -> Contestant<Self>;

    /// The scenery in the file that an option names, if one does. The option becomes its label.
    fn own_scenery(_options: &mut Options) -> Result<Option<Vec<u8>>> {
        Ok(None)
    }

    /// How a seat did, in a few words for people and as more fields for scripts.
    fn outcome(_view: &Self::View, _seat: Seat, score: i64) -> (String, Map<String, Value>) {
        (score.to_string(), Map::new())
    }

    /// The record of a match, as one line.
    fn record(stored: &Stored<Self>) -> Result<String>;

    /// Gives `line` each decision of a seat: what it knew, and what it did.
    fn decisions(
        stored: &Stored<Self>,
        reel: &Reel,
        seat: Seat,
        line: impl FnMut(String) -> Result<()>,
    ) -> Result<()>;
}
