//! Chat lines, letters and invitations.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{MatchId, Player, Seat};

/// A line in a match's chat.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ChatLine {
    /// Rises with each line, and tells a repeat from a new one.
    pub id: u64,
    /// The match.
    pub match_id: MatchId,
    /// Who wrote it.
    pub from: Player,
    /// The line, as it was typed.
    pub text: String,
    /// When, in milliseconds since 1970.
    pub at_ms: u64,
}

/// Something for one player, which the server keeps until they dismiss it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Letter {
    /// Names it, for dismissing, and tells a repeat from a new one.
    pub id: u64,
    /// Who sent it.
    pub from: Player,
    /// When, in milliseconds since 1970.
    pub at_ms: u64,
    /// What it holds.
    pub content: Content,
}

/// What a [`Letter`] holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Content {
    /// A line, as it was typed.
    Text(String),
    /// A request to take a seat. It is no longer sent once it cannot be accepted.
    Invitation(Invitation),
}

/// A request to take a seat.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Invitation {
    /// The match.
    pub match_id: MatchId,
    /// Its game.
    pub game: String,
    /// The seat that is meant, if a particular one is.
    pub seat: Option<Seat>,
    /// Its code, if it is private.
    pub code: Option<String>,
    /// The match whose rematch it is, if it is one.
    pub rematch_of: Option<MatchId>,
    /// Its time for each turn.
    pub turn_ms: u32,
}
