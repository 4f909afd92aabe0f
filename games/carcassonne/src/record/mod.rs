//! Records of games: written from a match's log, and read back through the rules.
//!
//! ```
//! let text = r#"{"players": 2, "moves": [
//!     {"tile": "E", "x": 0, "y": 1, "rot": 2, "follower": {"kind": "city", "at": "S"}}
//! ]}"#;
//! for record in bastide_carcassonne::record::read(text) {
//!     assert_eq!(record?.scores(), [4, 0]);
//! }
//! # Ok::<(), bastide_carcassonne::record::RecordError>(())
//! ```

mod entry;
mod object;
mod reader;
mod recorder;

use bastide_protocol::Digest;
use serde::Serialize;

use self::recorder::Recorder;
pub use self::{
    entry::{Entry, OtherSpots},
    reader::read,
};
use crate::{Event, Expansions, Farms, Hand, Move, Options, Position, wire::is_default};

/// The version of the format that is written, and the newest that is read.
pub const VERSION: u32 = 1;

/// The longest text of one game that is read: many times what the widest layout needs.
pub const GAME_BYTES: usize = 1 << 20;

/// A game, or its beginning, with every computed field filled in. It serializes to the JSON
/// object that [`read`] takes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Record {
    /// The version of the format.
    pub version: u32,
    /// The name of the game.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// How the moves were chosen. Kept, and not checked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub style: Option<String>,
    /// The expansions in play.
    #[serde(skip_serializing_if = "is_default")]
    pub sets: Expansions,
    /// The number of seats.
    pub players: u32,
    /// How fields score. Written only if it is not the modern rule.
    #[serde(skip_serializing_if = "is_default")]
    pub farms: Farms,
    /// How many tiles a player chose from. Written only if that is not one.
    #[serde(skip_serializing_if = "is_default")]
    pub hand: Hand,
    /// Whether players saw their next tile while they waited.
    #[serde(skip_serializing_if = "is_default")]
    pub next_tile: bool,
    /// What happens in the game. Kept, and not checked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tags: Option<Vec<String>>,
    /// The hash of the seed, as it was announced before the first draw.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed_hash: Option<Digest>,
    /// The seed. It has been checked against its hash and against the tiles drawn.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<Digest>,
    /// One entry for each tile that was placed or discarded.
    pub moves: Vec<Entry>,
    /// Each seat's total, if the game reached its end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub final_scores: Option<Vec<u32>>,
    /// The part of each total that came from fields, if the game reached its end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub farm_scores: Option<Vec<u32>>,
    /// With Traders & Builders: the part that came from goods, if the game reached its end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub goods_scores: Option<Vec<u32>>,
}

impl Record {
    /// The scores where the record ends: the final ones, or those after its last move.
    pub fn scores(&self) -> Vec<u32> {
        let known = self.final_scores.as_ref().or(self.moves.last().map(|entry| &entry.scores));
        known.cloned().unwrap_or_else(|| vec![0; self.players as usize])
    }
}

/// Why there is no record: a sentence that names the game and the move where they are known.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{cause}", self.place())]
#[non_exhaustive]
pub struct RecordError {
    /// The game: its id, or else its number in the text and its line.
    pub game: Option<String>,
    /// The move, counted from 1, discards included.
    pub entry: Option<usize>,
    /// What is wrong.
    pub cause: String,
    /// Which kind of fault that is.
    pub kind: RecordErrorKind,
}

/// The kinds of [`RecordError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RecordErrorKind {
    /// The text is not JSON, or is cut short. Nothing after it is read.
    Syntax,
    /// The game is of a version that this release cannot read.
    Version,
    /// The game is longer than [`GAME_BYTES`].
    TooLarge,
    /// The game is missing, or breaks the format or the rules.
    Invalid,
}

impl RecordError {
    fn new(cause: impl std::fmt::Display) -> Self {
        Self::of(RecordErrorKind::Invalid, cause)
    }

    fn of(kind: RecordErrorKind, cause: impl std::fmt::Display) -> Self {
        Self { game: None, entry: None, cause: cause.to_string(), kind }
    }

    fn in_game(self, game: impl Into<String>) -> Self {
        Self { game: Some(game.into()), ..self }
    }

    fn at_index(self, index: usize) -> Self {
        Self { entry: Some(index + 1), ..self }
    }

    fn place(&self) -> String {
        match (&self.game, self.entry) {
            (Some(game), Some(entry)) => format!("game {game}, move {entry} (counting from 1): "),
            (Some(game), None) => format!("game {game}: "),
            (None, _) => String::new(),
        }
    }
}

/// The record of a match from its log, which may stop anywhere. A tile that was drawn and not
/// placed is left out. Fails if the log breaks the rules or disagrees with the seed.
pub fn from_events(
    id: &str,
    options: &Options,
    seats: u32,
    events: &[Event],
    seed_hash: Option<Digest>,
    seed: Option<Digest>,
) -> Result<Record, RecordError> {
    let write = || {
        let mut recorder = Recorder::new(seats, *options, seed_hash, seed)?;
        let mut replica = Position::new(seats, *options).map_err(RecordError::new)?;
        for event in events {
            let index = recorder.len();
            let at_move = |error: RecordError| error.at_index(index);
            replica.observe(event).map_err(RecordError::new).map_err(at_move)?;
            let (tile, placed) = match *event {
                Event::Placed { tile, .. } => {
                    (tile, event.step().map(|it| Move { tile: None, ..it }))
                }
                Event::Discarded { tile, .. } => (tile, None),
                Event::Drawn { .. } | Event::Dealt { .. } | Event::FinalScoring { .. } => continue,
            };
            recorder.push(tile, placed).map_err(at_move)?;
        }
        Ok(Record { id: Some(id.into()), ..recorder.finish() })
    };
    write().map_err(|error: RecordError| error.in_game(id))
}
