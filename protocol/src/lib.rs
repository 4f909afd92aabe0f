//! What Bastide's servers, clients and games share: the [`Game`] trait, the command [`Post`] and
//! its [`Replica`], and the messages with their framing and [`limits`]. Nothing here has a socket,
//! a store or a clock; the caller hands in the time and the seed.
//!
//! ```
//! use bastide_protocol::{ClientMessage, Encoding, Frames, limits, write_frame};
//!
//! let hello = ClientMessage::Hello { min_version: 1, max_version: 1 };
//! let mut stream = Vec::new();
//! write_frame(&Encoding::Binary.encode(&hello)?, &mut stream);
//!
//! let mut frames = Frames::new(limits::REQUEST_BYTES);
//! frames.handle_bytes(&stream);
//! let message = frames.poll()?.expect("a whole frame");
//! assert_eq!(Encoding::Binary.decode::<ClientMessage>(&message)?, hello);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod action;
pub mod api;
mod area;
mod codec;
mod digest;
mod entry;
mod frame;
mod game;
mod game_clock;
mod ids;
pub mod json_only;
mod json_text;
pub mod limits;
mod lobby;
mod mail;
mod message;
mod overview;
mod post;
mod region_info;
mod rejection;
mod replica;
mod request;
#[cfg(feature = "schema")]
mod schema;
mod seed;
pub mod tournament;

pub use action::{Action, LoggedAction, Usage};
pub use area::{Area, Point};
pub use codec::{CodecError, Encoding, Options, Payload, name_or_number};
pub use digest::{Digest, ParseDigestError};
pub use entry::{Body, Clock, Entry, Proposal, Retirement, Standing, Update};
pub use frame::{FrameError, Frames, write_frame};
pub use game::{Audience, Data, Footprint, Game, Requirement, RuleError, Seating};
pub use game_clock::{GameClock, ParseClockError, SeatClock};
pub use ids::{Epoch, MatchId, ParseMatchIdError, PlayerId, RegionId, Seat, Seq, Stream, Tick};
pub use lobby::{
    BotModel, BotToken, GameInfo, MatchInfo, MatchSpec, Occupant, OnlineBot, Pairing, Player,
    PlayerKind, Rating, Status, Unrated,
};
pub use mail::{ChatLine, Content, Invitation, Letter};
pub use message::{
    ALPN, BINARY_SUBPROTOCOL, ClientMessage, Lane, NODE_NAME, Reply, ServerMessage, VERSIONS,
    endorsed_name, negotiate,
};
pub use overview::{
    Contact, ContactState, InvitationKind, InvitationState, InvitationStatus, OnlineFriend,
    Overview, Relation,
};
pub use post::{Commit, Logged, Post, PostError, SeatTime, Setup, Snapshot, Viewer};
pub use region_info::{Clique, RegionInfo};
pub use rejection::{Reason, Rejection};
pub use replica::{Replica, ReplicaError};
pub use request::{Detail, Follow, Request};
pub use seed::{Dice, Seed};
