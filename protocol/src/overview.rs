//! What concerns one player across the server: their matches, invitations and friends.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Invitation, MatchId, MatchInfo, Options, Player};

/// The answer to [`Request::Overview`](crate::Request::Overview).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Overview {
    /// The server's time, in milliseconds since 1970, by which to read the deadlines.
    pub now_ms: u64,
    /// The matches in which the player sits, and that are not over.
    pub matches: Vec<MatchInfo>,
    /// Those to and from the player that are offered, and the latest that are not. Newest first.
    pub invitations: Vec<InvitationStatus>,
    /// The player's friends, requests for friendship, and whom they have blocked.
    pub contacts: Vec<Contact>,
}

/// An invitation, and what has become of it. Its sender and its receiver are told the same.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct InvitationStatus {
    /// That of its letter.
    pub id: u64,
    /// How it came about.
    pub kind: InvitationKind,
    /// Where it stands.
    pub state: InvitationState,
    /// Who sent it.
    pub from: Player,
    /// Who is asked.
    pub to: Player,
    /// To what.
    pub invitation: Invitation,
    /// The options of that match.
    pub options: Options,
    /// When it was sent, in milliseconds since 1970.
    pub sent_at_ms: u64,
    /// When it expires, unless it is answered first.
    pub expires_at_ms: Option<u64>,
    /// When it ceased to be offered.
    pub settled_at_ms: Option<u64>,
}

/// How an invitation came about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum InvitationKind {
    /// It is to a match that may go ahead with someone else.
    Invitation,
    /// Its match was made for its receiver, and is called off if they do not play.
    Challenge,
    /// As a challenge, and its match follows an earlier one.
    Rematch,
}

/// Where an invitation stands. Every state but the first is final.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum InvitationState {
    /// It waits for an answer.
    Offered,
    /// Its receiver has taken a seat.
    Accepted,
    /// Its receiver has said no.
    Declined,
    /// Its sender has taken it back, or its match was called off.
    Cancelled,
    /// Its time ran out, or someone else took the seat.
    Expired,
}

/// Another player, and how the one who asks stands with them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Contact {
    /// Who.
    pub player: Player,
    /// How.
    pub state: ContactState,
}

/// How a player stands with a [`Contact`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ContactState {
    /// Both have agreed.
    Friend,
    /// The player has asked to be their friend.
    Asked,
    /// They ask to be the player's friend.
    Asking,
    /// The player has blocked them.
    Blocked,
}

/// What a player wants to be to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Relation {
    /// Asks to be their friend, or agrees to it.
    Friend,
    /// Ends a friendship, a request from either side, or a block.
    None,
    /// Takes nothing from them or their bots, and is never paired with them.
    Blocked,
}

/// A friend who is connected.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct OnlineFriend {
    /// Who.
    pub player: Player,
    /// The public match in which they sit and that others may join, such as a city.
    pub open_match: Option<MatchId>,
}
