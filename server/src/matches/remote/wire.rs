//! The messages between a match and the node by which its clients entered. As on the clients' wire, a released variant keeps
//! its place and its fields.

use std::time::Duration;

use bastide_netcode::relay::Route;
use bastide_protocol::{Audience, Detail, Encoding, Follow, PlayerId, Rejection, Reply, Seat};

use serde::{Deserialize, Serialize};

use crate::matches::{
    client::{Class, ClientId},
    presence::Account,
    request::SeatingAction,
};

/// To a match's owner. A client's id is that of the node by which it entered.
#[derive(Serialize, Deserialize)]
pub(crate) enum ToMatch {
    MatchRequest(u64, RemoteAction),
    Datagram(ClientId, #[serde(with = "whole")] Vec<u8>),
    Note(ClientId, u8, Vec<u8>),
    Route(ClientId, Route),
    Unwatch(ClientId, u8),
    Gone(ClientId),
    /// What a watching client's transport has measured. Only a node of the same release is sent this.
    RoundTrip(ClientId, Duration),
}

/// An [`MatchAction`] in transit.
#[derive(Serialize, Deserialize)]
pub(crate) enum RemoteAction {
    Follow(ClientId, Encoding, Option<Account>, Follow),
    Unfollow(ClientId, Option<Seat>),
    Watch(ClientId, Option<Seat>, u8, Detail),
    Regions(ClientId),
    /// A proposal, in the encoding of its command.
    Propose(PlayerId, Encoding, Vec<u8>),
    Seating(SeatingAction),
    Speak(PlayerId),
    /// A watch whose frames the client's own node can build. Only a node of the same release is sent this.
    MirroredWatch(ClientId, Option<Seat>, u8, Detail),
}

/// From a match's owner.
#[derive(Serialize, Deserialize)]
pub(crate) enum FromMatch {
    Responder(u64, Result<Reply, Rejection>, Option<Audience>),
    Message(ClientId, Class, #[serde(with = "whole")] Vec<u8>),
    Datagram(ClientId, #[serde(with = "whole")] Vec<u8>),
    /// It follows no longer from this seat.
    Dropped(ClientId, Option<Seat>),
    Dismissed(ClientId, Rejection),
    /// The match is over, and it has been told all.
    Released(ClientId),
    Moved,
    /// The next update for the mirror of those watches.
    Mirror(#[serde(with = "whole")] Vec<u8>),
}

/// Copies bytes at once, where serde would visit each. They are encoded the same.
mod whole {
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(bytes: &[u8], to: S) -> Result<S::Ok, S::Error> {
        to.serialize_bytes(bytes)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<u8>, D::Error> {
        <&[u8]>::deserialize(from).map(Vec::from)
    }
}
