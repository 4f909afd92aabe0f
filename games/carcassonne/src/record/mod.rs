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

mod object;
mod reader;
mod recorder;

use bastide_protocol::{Digest, Seat};
use serde::{Serialize, Serializer, ser::SerializeMap};

pub use self::reader::read;
use self::recorder::Recorder;
use crate::{Event, Farms, Follower, Kind, Move, Options, Point, Position, Tile};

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
    /// The number of seats.
    pub players: u32,
    /// How fields score. Written only if it is not the modern rule.
    #[serde(skip_serializing_if = "is_modern")]
    pub farms: Farms,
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
}

fn is_modern(farms: &Farms) -> bool {
    *farms == Farms::Modern
}

impl Record {
    /// The scores where the record ends: the final ones, or those after its last move.
    pub fn scores(&self) -> Vec<u32> {
        let known = self.final_scores.as_ref().or(self.moves.last().map(|entry| &entry.scores));
        known.cloned().unwrap_or_else(|| vec![0; self.players as usize])
    }
}

/// One tile that was drawn, and what came of it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// Who drew it.
    pub player: Seat,
    /// What was drawn.
    pub tile: Tile,
    /// The move as it was given, or `None` for a discard.
    pub placed: Option<Move>,
    /// The number of cells that the tile could have gone on.
    pub cells: u32,
    /// The number of its segments that could take a follower, or `None` for a discard.
    pub spots: Option<u32>,
    /// Each seat's score afterwards, without the final scoring.
    pub scores: Vec<u32>,
    /// Each seat's followers in hand afterwards.
    pub supply: Vec<u8>,
}

/// A follower as a record spells it: a cloister has no `at` at all.
#[derive(Serialize)]
struct Terse {
    kind: Kind,
    #[serde(skip_serializing_if = "Option::is_none")]
    at: Option<Point>,
}

impl Serialize for Entry {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("player", &self.player)?;
        map.serialize_entry("tile", &self.tile)?;
        if let Some(Move { x, y, rot, follower }) = self.placed {
            map.serialize_entry("x", &x)?;
            map.serialize_entry("y", &y)?;
            map.serialize_entry("rot", &rot)?;
            if let Some(Follower { kind, at }) = follower {
                map.serialize_entry("follower", &Terse { kind, at })?;
            }
        } else {
            map.serialize_entry("discard", &true)?;
        }
        map.serialize_entry("cells", &self.cells)?;
        if let Some(spots) = &self.spots {
            map.serialize_entry("spots", spots)?;
        }
        map.serialize_entry("scores", &self.scores)?;
        map.serialize_entry("supply", &self.supply)?;
        map.end()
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
        let mut recorder = Recorder::new(seats, options.farms, seed_hash, seed)?;
        let mut replica = Position::new(seats, *options).map_err(RecordError::new)?;
        for event in events {
            let index = recorder.len();
            let at_move = |error: RecordError| error.at_index(index);
            replica.observe(event).map_err(RecordError::new).map_err(at_move)?;
            let (tile, placed) = match *event {
                Event::Placed { tile, x, y, rot, follower, .. } => {
                    (tile, Some(Move { x, y, rot, follower }))
                }
                Event::Discarded { tile, .. } => (tile, None),
                Event::Drawn { .. } | Event::FinalScoring { .. } => continue,
            };
            recorder.push(tile, placed).map_err(at_move)?;
        }
        Ok(Record { id: Some(id.into()), ..recorder.finish() })
    };
    write().map_err(|error: RecordError| error.in_game(id))
}
