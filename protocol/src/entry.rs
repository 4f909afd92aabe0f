//! What a log holds, and how it is announced.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Digest, Epoch, MatchId, Payload, Seat, Seq, Stream};

/// One numbered step of a match. `E` is the game's event, or a [`Payload`] that holds it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Entry<E> {
    /// Its number. A viewer sees gaps where entries were for others.
    pub seq: Seq,
    /// What happened.
    pub body: Body<E>,
}

/// What an [`Entry`] says.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Body<E> {
    /// The first entry.
    Started {
        /// The number of seats at the start.
        seats: u32,
        /// The SHA-256 of the secret seed, which binds the server to its chance.
        seed_hash: Digest,
    },
    /// A seat's command was accepted.
    Moved {
        /// Whose.
        seat: Seat,
        /// Whether the server made the move, because time ran out or the seat has retired.
        timeout: bool,
        /// What it did.
        event: E,
    },
    /// Something happened that no seat proposed: chance, or the work of a tick.
    Happened(E),
    /// A new seat came into the running match.
    Joined(Seat),
    /// A seat is out of play.
    Retired {
        /// Which.
        seat: Seat,
        /// Why.
        why: Retirement,
    },
    /// The last entry.
    Ended {
        /// The result, by seat.
        standings: Vec<Standing>,
        /// The seed whose hash was announced at the start.
        seed: Digest,
    },
}

impl<E> Body<E> {
    /// The game's event, if the entry has one.
    pub fn event(&self) -> Option<&E> {
        match self {
            Self::Moved { event, .. } | Self::Happened(event) => Some(event),
            _ => None,
        }
    }

    pub(crate) fn try_map<F, X>(&self, map: impl FnOnce(&E) -> Result<F, X>) -> Result<Body<F>, X> {
        Ok(match self {
            &Body::Started { seats, seed_hash } => Body::Started { seats, seed_hash },
            Body::Moved { seat, timeout, event } => {
                Body::Moved { seat: *seat, timeout: *timeout, event: map(event)? }
            }
            Body::Happened(event) => Body::Happened(map(event)?),
            &Body::Joined(seat) => Body::Joined(seat),
            &Body::Retired { seat, why } => Body::Retired { seat, why },
            Body::Ended { standings, seed } => {
                Body::Ended { standings: standings.clone(), seed: *seed }
            }
        })
    }
}

impl<E> Entry<E> {
    /// The same entry with its event, if any, in another form.
    pub fn try_map<F, X>(&self, map: impl FnOnce(&E) -> Result<F, X>) -> Result<Entry<F>, X> {
        Ok(Entry { seq: self.seq, body: self.body.try_map(map)? })
    }
}

/// Why a seat is out of play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Retirement {
    /// Its player resigned, or left.
    Resigned,
    /// Its turn ran out too many times in a row, or its time for the whole game is spent.
    Forfeited,
}

/// One seat's result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Standing {
    /// Whose.
    pub seat: Seat,
    /// The number that ranks it, which is its score if it [has one](crate::Game::has_score).
    pub score: i64,
    /// 1 for a winner. Ties share a rank, and retired seats come after all others.
    pub rank: u32,
}

/// A seat that the match waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Clock {
    /// Which.
    pub seat: Seat,
    /// The entry with which its turn began. A proposal names it, so that a late one is refused.
    pub turn: Seq,
    /// The time that was left when the update was sent.
    pub remaining_ms: u32,
}

/// Committed entries, as one viewer may see them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Update {
    /// The match.
    pub match_id: MatchId,
    /// The seat for whose eyes it is, or `None` for a spectator.
    pub seat: Option<Seat>,
    /// The log.
    pub stream: Stream,
    /// The epoch of the log's owner.
    pub epoch: Epoch,
    /// The update covers the numbers after this one…
    pub after: Seq,
    /// …up to and including this one.
    pub upto: Seq,
    /// The entries in that range whose audience includes the viewer.
    pub entries: Vec<Entry<Payload>>,
    /// The seats that are due at `upto`.
    pub clocks: Vec<Clock>,
    /// The viewer's view at `upto`, with `entries` already in it. Present when the client has
    /// nothing to build on, and in every update if it asked for views.
    pub view: Option<Payload>,
    /// The seat's legal commands, if it asked for views.
    pub legal: Option<Vec<Payload>>,
}

/// A command offered to the post. `C` is the game's command, or a [`Payload`] that holds it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Proposal<C> {
    /// The seat that moves.
    pub seat: Seat,
    /// The client's own number for it. A repeat gets the first answer and changes nothing.
    pub id: u64,
    /// The [`Clock::turn`] that it answers. Without it, whichever turn is running.
    pub turn: Option<Seq>,
    /// The command. `None` gives the turn up at once, as if its clock had run out.
    pub command: Option<C>,
    /// Why, for people. Stored, and shown once the match is over.
    pub reasons: Option<String>,
}
