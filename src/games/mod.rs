//! The games of this program, and what the command line knows of each.

mod carcassonne;
mod motocross;
mod urban;

use anyhow::{Context, Result};
use bastide_bots::{Contestant, Exec};
use bastide_protocol::{Game, Options, Seat, motion::Reel};
use bastide_server::Builder;
pub use motocross::{Beat, beats, track, weights};
use serde_json::{Map, Value, json};
pub use urban::{map, map_with_omissions, scenario};

use crate::{export::Stored, model::Model};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Name {
    Carcassonne,
    Motocross,
    Urban,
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
            $crate::games::Name::Urban => {
                type $G = bastide_urban::Urban;
                $body
            }
        }
    };
}
pub(crate) use with_game;

impl Name {
    pub fn word(self) -> &'static str {
        with_game!(self, G => G::NAME)
    }

    pub fn actions(self) -> &'static [&'static str] {
        with_game!(self, G => G::ACTIONS)
    }
}

pub fn all() -> impl Iterator<Item = Name> {
    <Name as clap::ValueEnum>::value_variants().iter().copied()
}

pub fn named(game: &str) -> Result<Name> {
    let found = all().find(|&name| name.word() == game);
    found.with_context(|| format!("this program does not know the game {game}"))
}

pub fn host_all(builder: Builder) -> Builder {
    let types =
        |file| bastide_analytics::Model::from_json(file).expect("the shipped models are tested");
    all().fold(
        builder,
        |builder, name| with_game!(name, G => G::host(builder).default_types::<G>(types(G::TYPES))),
    )
}

/// Whether an option's value is meant as a file, rather than as one of `own` names or a seed.
fn is_file(name: &str, own: &[&str]) -> bool {
    let is_own = own.iter().any(|it| it.eq_ignore_ascii_case(name)) || name.parse::<u64>().is_ok();
    !is_own && (name.contains(['/', '\\', '.']) || std::path::Path::new(name).exists())
}

pub trait Offered: Game {
    /// The house bots, each with its name and its model. A host who wants fewer gets the first.
    const HOUSE: &[(&str, &str)];
    /// The most seats that one house bot holds at once.
    const HOUSE_SEATS: usize;
    /// The models that are too costly for that, each with its own limit.
    const FEWER_SEATS: &[(&str, usize)] = &[];
    /// The game's own models, for a message.
    const MODELS: &str;
    /// The file of its default model of player types.
    const TYPES: &str;
    /// What people call a score, and its worth in that unit.
    const SCORE: (&str, f64) = ("score", 1.0);

    fn host(builder: Builder) -> Builder;

    /// The game's own model that `spec` names, if it names one.
    fn model(spec: &str) -> Result<Option<Model<Self>>>;

    /// A program as a player of this game.
    fn exec(program: Exec) -> Contestant<Self>;

    /// Makes a user's options fit to send: reads the files that they name, and leaves a label in
    /// place of each. Gives the scenery, if one of them holds that.
    fn own_files(_options: &mut Options) -> Result<Option<Vec<u8>>> {
        Ok(None)
    }

    /// How a seat did, in a few words for people and as more fields for scripts.
    fn outcome(_view: &Self::View, _seat: Seat, score: i64) -> (String, Map<String, Value>) {
        (score.to_string(), Map::new())
    }

    /// The record of a match, as one line.
    fn record(stored: &Stored<Self>) -> Result<String> {
        let (info, events) = (&stored.info, stored.events().collect::<Vec<_>>());
        let view = stored.view()?;
        let seats = info.seats.iter().map(|it| stored.seat_outcome(&view, it.seat));
        let record = json!({
            "version": 1, "match": info.id, "game": info.game, "status": info.status,
            "options": info.options, "scenery": info.scenery,
            "seats": seats.collect::<Result<Vec<_>>>()?, "events": events,
        });
        Ok(record.to_string())
    }

    /// Gives `line` each decision of a seat: what it knew, and what it did.
    fn decisions(
        stored: &Stored<Self>,
        reel: &Reel,
        seat: Seat,
        line: impl FnMut(String) -> Result<()>,
    ) -> Result<()>;
}
