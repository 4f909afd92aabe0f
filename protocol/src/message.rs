//! Everything that a client and a server say to each other.
//!
//! The binary encoding numbers variants and does not name fields. So a released variant keeps its
//! place and its fields for good, and anything new is a variant at the end of its enum, which a
//! server sends only to clients of a version that knows it.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{
    BotToken, ChatLine, Digest, GameInfo, Letter, MatchId, MatchInfo, Occupant, OnlineBot,
    OnlineFriend, Overview, Pairing, Player, Reason, RegionInfo, Rejection, Request, Seat, Seq,
    Update,
    tournament::{TournamentGame, TournamentInfo, TournamentNews, TournamentStanding},
};

/// The name by which a QUIC handshake asks for this protocol.
pub const ALPN: &[u8] = b"bastide/1";

/// The WebSocket subprotocol in which every frame is binary: a [`Lane`](crate::Lane)'s byte, and then a
/// message in the binary encoding or a datagram.
pub const BINARY_SUBPROTOCOL: &str = "bastide.binary";

/// The first byte of a frame in the [`BINARY_SUBPROTOCOL`]. Each stands for what QUIC keeps apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lane {
    /// The command stream.
    Command = 0,
    /// The stream of low priority, which only a server sends.
    Message = 1,
    /// A datagram.
    Datagram = 2,
}

impl Lane {
    /// A frame that carries `bytes` in this lane.
    pub fn frame(self, bytes: &[u8]) -> bytes::Bytes {
        [&[self as u8], bytes].concat().into()
    }

    /// The lane of a frame, and what it carries.
    pub fn split(frame: &bytes::Bytes) -> Option<(Self, bytes::Bytes)> {
        let lanes = [Self::Command, Self::Message, Self::Datagram];
        Some((*lanes.get(usize::from(*frame.first()?))?, frame.slice(1..)))
    }
}

/// The name in the certificates that a service's own identity signs. No public authority may issue
/// for `.invalid`, so a certificate with this name cannot have come from one.
pub const NODE_NAME: &str = "node.bastide.invalid";

/// The name in a certificate by which a service's own key vouches for the key, with this SHA-256, of the
/// certificate that its host has from an authority.
pub fn endorsed_name(key: Digest) -> String {
    let digits = key.to_string();
    format!("{}.{}.key.bastide.invalid", &digits[..32], &digits[32..])
}

/// The protocol versions that this release speaks. They differ in the [rules](crate::Requirement) that a client
/// must know.
pub const VERSIONS: RangeInclusive<u32> = 1..=2;

/// The newest version that this release shares with a peer that speaks `min..=max`.
pub fn negotiate(min: u32, max: u32) -> Result<u32, Rejection> {
    let version = max.min(*VERSIONS.end());
    if version >= min.max(*VERSIONS.start()) {
        return Ok(version);
    }
    Err(Reason::Version.because(format_args!(
        "the client speaks protocol versions {min} to {max}, and the server {} to {}",
        VERSIONS.start(),
        VERSIONS.end()
    )))
}

/// From a client.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ClientMessage {
    /// The first message.
    Hello {
        /// The oldest version that the client speaks.
        min_version: u32,
        /// The newest.
        max_version: u32,
    },
    /// Answered by one [`ServerMessage::Reply`] or [`ServerMessage::Rejected`].
    Request {
        /// Comes back with the answer.
        id: u32,
        /// What is asked.
        request: Request,
    },
}

/// From a server.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ServerMessage {
    /// The answer to the client's hello.
    Hello {
        /// The version that both now speak.
        version: u32,
    },
    /// The last message: why the server closes the connection.
    Goodbye(Rejection),
    /// Connect to another node of the same service, and resume there.
    Redirect {
        /// `HOST:PORT`.
        address: String,
        /// The match that lives there, or `None` if the whole connection is to move.
        match_id: Option<MatchId>,
    },
    /// A request was carried out.
    Reply {
        /// The request's id.
        id: u32,
        /// Its result.
        reply: Reply,
    },
    /// A request was refused.
    Rejected {
        /// The request's id.
        id: u32,
        /// Why.
        rejection: Rejection,
    },
    /// New entries of a followed match.
    Update(Update),
    /// A followed match's seats or status, at first and whenever they change.
    Match(Box<MatchInfo>),
    /// News for a player who waits for a quick match.
    Pairing(Pairing),
    /// Something for this player, sent at every sign-in until it is dismissed. Of low priority.
    Letter(Letter),
    /// A line of a followed match's chat. Following repeats the latest. Of low priority.
    Chat(ChatLine),
    /// Someone has joined or left a followed match that is open and running. With hundreds of
    /// seats, a whole [`Match`](Self::Match) for each would swamp everyone.
    Seat {
        /// The match.
        match_id: MatchId,
        /// The seat.
        seat: Seat,
        /// Who has it now.
        occupant: Option<Box<Occupant>>,
    },
    /// For the [`Relay`](crate::motion::relay::Relay) of a watch that has volunteered.
    Relay {
        /// The watch.
        channel: u8,
        /// Its notices.
        notices: Vec<u8>,
    },
    /// A followed match has a new host. Follow it again, and watch it again, on this connection.
    Moved {
        /// The match.
        match_id: MatchId,
    },
    /// `HOST:PORT` of each node that takes clients. It comes after the hello if there are several,
    /// and whenever they change.
    Nodes(Vec<String>),
    /// The last [`Overview`] that this connection asked for is out of date. It comes once for each.
    Changed {},
    /// Another connection now steers the seat that this one watches from. Sent in JSON alone.
    Displaced {
        /// The match.
        match_id: MatchId,
    },
    /// The host's notice to everyone. It comes after the hello if there is one, or on a server for members
    /// only after the sign-in, and again whenever it changes. Sent in JSON alone.
    Notice {
        /// The notice, or `None` once it is taken down.
        notice: Option<crate::api::Announcement>,
    },
    /// News of a tournament that this connection has entered.
    Tournament {
        /// Its id.
        id: String,
        /// The news.
        #[serde(with = "crate::json_text")]
        #[ts(as = "TournamentNews")]
        #[cfg_attr(feature = "schema", schemars(with = "TournamentNews"))]
        news: TournamentNews,
    },
}

/// The result of a [`Request`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reply {
    /// Done, with nothing to tell.
    Done,
    /// The connection now acts for `player`.
    SignedIn {
        /// The account.
        player: Player,
        /// A new token, which is shown only this once.
        token: Option<String>,
        /// Whether the account may abort matches, mute and ban.
        admin: bool,
    },
    /// The games that the server hosts.
    Games(Vec<GameInfo>),
    /// Matches.
    Matches(Vec<MatchInfo>),
    /// The bots that take challenges.
    Bots(Vec<OnlineBot>),
    /// A new match.
    Created {
        /// Its id.
        match_id: MatchId,
        /// Its invitation code, if it is private.
        code: Option<String>,
    },
    /// The seat is the sender's.
    Joined(Seat),
    /// The proposal is in the log under this number.
    Accepted(Seq),
    /// A new token for a bot.
    Token {
        /// What it is.
        token: BotToken,
        /// What the bot signs in with. It is shown only this once.
        secret: String,
    },
    /// The tokens of the sender's bots.
    Tokens(Vec<BotToken>),
    /// The scenery is stored under this hash.
    Uploaded(Digest),
    /// A piece of a scenery. Of low priority.
    Piece {
        /// The length of the whole.
        total: u32,
        /// The piece.
        bytes: Vec<u8>,
    },
    /// A match's regions. It has none unless it runs and its game is cut into them.
    Regions(Vec<RegionInfo>),
    /// The sender's matches, invitations and contacts.
    Overview(Box<Overview>),
    /// The sender's friends who are connected.
    Friends(Vec<OnlineFriend>),
    /// A tournament.
    Tournament(
        #[serde(with = "crate::json_text")]
        #[ts(as = "TournamentInfo")]
        #[cfg_attr(feature = "schema", schemars(with = "TournamentInfo"))]
        Box<TournamentInfo>,
    ),
    /// A tournament's table, best first.
    Standings(
        #[serde(with = "crate::json_text")]
        #[ts(as = "Vec<TournamentStanding>")]
        #[cfg_attr(feature = "schema", schemars(with = "Vec<TournamentStanding>"))]
        Vec<TournamentStanding>,
    ),
    /// Games of a tournament.
    TournamentGames(
        #[serde(with = "crate::json_text")]
        #[ts(as = "Vec<TournamentGame>")]
        #[cfg_attr(feature = "schema", schemars(with = "Vec<TournamentGame>"))]
        Vec<TournamentGame>,
    ),
}
