//! Why the server said no.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// A refusal. It changed nothing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS, thiserror::Error)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[error("{message}")]
#[non_exhaustive]
pub struct Rejection {
    /// The cause, for programs.
    pub reason: Reason,
    /// The cause, for people. Its wording may change.
    pub message: String,
    /// Present if the same request may succeed after this long.
    pub retry_after_ms: Option<u32>,
}

/// The kinds of [`Rejection`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reason {
    /// The two ends share no protocol version.
    Version,
    /// The bytes are not a message, or not one that belongs here.
    Malformed,
    /// The message is longer than the limit.
    TooLarge,
    /// A field holds a value that is not allowed.
    Invalid,
    /// The request needs an account.
    NotSignedIn,
    /// The token or password is unknown or revoked.
    BadCredentials,
    /// This account may not do that.
    Forbidden,
    /// There is no such game, match or player.
    NotFound,
    /// The match is private, and the code is missing or wrong.
    CodeNeeded,
    /// The seat or name belongs to someone else, or no seat is free.
    Taken,
    /// The sender does not hold that seat.
    NotSeated,
    /// The match has not started, or is over.
    NotRunning,
    /// The seat is not due, or the turn that it answers has passed.
    OutOfTurn,
    /// The command breaks a rule of the game.
    Illegal,
    /// A count or a rate is past its limit.
    Limit,
    /// The server cannot do it just now: its database is away, or it is stopping.
    Unavailable,
    /// The client read too slowly and was dropped. It may connect again and resume.
    TooSlow,
    /// The server is at fault, and has logged why.
    Internal,
}

impl Reason {
    /// A rejection of this kind that says `message`.
    pub fn because(self, message: impl std::fmt::Display) -> Rejection {
        Rejection { reason: self, message: message.to_string(), retry_after_ms: None }
    }
}

impl Rejection {
    /// The same rejection, inviting another try.
    pub fn retry_after(self, wait: std::time::Duration) -> Self {
        Self { retry_after_ms: Some(wait.as_millis().try_into().unwrap_or(u32::MAX)), ..self }
    }
}
