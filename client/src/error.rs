//! The SDK's errors.

use bastide_protocol::{Reason, Rejection, ReplicaError};

/// Why a call failed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ClientError {
    /// The server refused the request, and nothing changed.
    #[error(transparent)]
    Rejected(#[from] Rejection),
    /// The server ended the connection, and said why.
    #[error("the server ended the connection: {0}")]
    Dismissed(Rejection),
    /// No connection could be made, or kept.
    #[error("cannot reach {address}: {cause}")]
    Unreachable {
        /// `HOST:PORT`.
        address: String,
        /// Why.
        cause: String,
    },
    /// The server could not show that it is the one meant.
    #[error("{address} is not trusted: {cause}")]
    Untrusted {
        /// `HOST:PORT`.
        address: String,
        /// Why.
        cause: String,
    },
    /// The connection dropped during a request that is not safe to repeat.
    #[error("the connection dropped, and the request may or may not have been carried out")]
    Interrupted,
    /// A message could not be written or understood.
    #[error("protocol error: {0}")]
    Protocol(String),
    /// A match's updates do not add up.
    #[error(transparent)]
    Replica(#[from] ReplicaError),
    /// The client has been closed.
    #[error("the client is closed")]
    Closed,
}

impl ClientError {
    /// The server's reason, if the server gave one.
    pub fn reason(&self) -> Option<Reason> {
        match self {
            Self::Rejected(rejection) | Self::Dismissed(rejection) => Some(rejection.reason),
            _ => None,
        }
    }

    pub(crate) fn protocol(cause: impl std::fmt::Display) -> Self {
        Self::Protocol(cause.to_string())
    }

    /// Whether a new connection may fare better.
    pub(crate) fn may_pass(&self) -> bool {
        match self {
            Self::Rejected(why) | Self::Dismissed(why) => why.retry_after_ms.is_some(),
            other => matches!(other, Self::Unreachable { .. }),
        }
    }
}
