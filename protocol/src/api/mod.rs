//! What the HTTP API answers. These travel as JSON alone, so they may gain fields.

mod account;
mod charts;
mod console;
mod insights;
mod nodes;
mod sceneries;

pub use account::{
    AccountInfo, CheckLink, EraseAccount, FinishSignIn, Join, LinkInfo, LinkKind, LogIn,
    RegisterNewcomer, ResetPassword, Session, SignInOutcome, StartSignIn, StartedSignIn,
};
pub use charts::{Chart, ChartColumn, Charts, Drawing, Topic, Unit, Who};
pub use console::{
    AdminAction, AdminActionKind, Announce, Announcement, ChatContext, HiddenSceneries, Impose,
    InvitationLink, IssuedLink, MatchCode, MatchRecord, NewInvitationLink, NewReport, Note, Page,
    PlayerRecord, Report, Sanction, SanctionKind, UploadRecord,
};
pub use insights::{Fit, Insights, Places, PlayerInsights, TypeDiagram, TypeModel, TypeSpell};
pub use nodes::{NodeInfo, NodeReport, TickTimes};
pub use sceneries::{
    ImportForm, ImportRefusal, ImportReport, ImportSetting, SaveScenery, SavedScenery, SceneryList,
};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Body, Digest, GameInfo, MatchId, Options, Payload, Player, Rating, Seq};

/// `GET /api/server`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ServerInfo {
    /// The release.
    pub version: String,
    /// The games that it hosts. A server for members only lists them to members alone.
    pub games: Vec<GameInfo>,
    /// Whether people may register.
    pub registration: bool,
    /// Whether people may play as guests.
    pub guests: bool,
    /// The SHA-256 of each certificate that a WebTransport handshake may show now, for
    /// `serverCertificateHashes`. Empty when the host gave a certificate that browsers trust.
    pub certificate_hashes: Vec<Digest>,
    /// Whether the way by which this request came is fit for passwords and members' tokens.
    pub secure: bool,
    /// Whether only members, and their bots, see anything.
    pub members_only: bool,
    /// What people call the OpenID provider at which they can sign in, if there is one.
    pub provider: Option<String>,
}

/// `GET /api/matches/ID/log`: a page of the public entries of a match that is over.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct LogPage {
    /// The entries, in order.
    pub entries: Vec<LogEntry>,
    /// The `after` that gives the next page, or `None` on the last.
    pub next: Option<Seq>,
}

/// `GET /api/matches/ID/review` has one for each move of a match that is over, by the game's expert.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Remark {
    /// The move's entry.
    pub seq: Seq,
    /// Each seat's odds of winning after it.
    pub odds: Vec<f32>,
    /// A better move, if there was one.
    pub missed: Option<Missed>,
}

/// A move that was not made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Missed {
    /// The move.
    pub command: Payload,
    /// What it would likely have gained.
    pub points: f32,
}

/// An entry, with what is kept back while its match runs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct LogEntry {
    /// Its number.
    pub seq: Seq,
    /// What happened.
    pub body: Body<Payload>,
    /// The proposer's reasons.
    pub reasons: Option<String>,
    /// When, in milliseconds since 1970.
    pub at_ms: u64,
}

/// `GET /api/players/ID`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Profile {
    /// The account.
    pub player: Player,
    /// The member whose bot it is.
    pub owner: Option<Player>,
    /// When it was made, in milliseconds since 1970.
    pub created_at_ms: u64,
    /// Whether an admin has muted it.
    pub muted: bool,
    /// Whether an admin has banned it.
    pub banned: bool,
    /// One for each game at which it is rated.
    pub ratings: Vec<Rated>,
}

/// A player's rated play at one game. `GET /api/leaderboards/GAME` gives these, best first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Rated {
    /// Who.
    pub player: Player,
    /// The game.
    pub game: String,
    /// The rating now.
    pub rating: Rating,
    /// The number of rated matches.
    pub matches: u32,
    /// How many of them it won: no opponent shared its first place.
    pub wins: u32,
}

/// The best times on one scenery. `GET /api/best-times/GAME` gives these, the most used first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Board {
    /// Its hash.
    pub scenery: Digest,
    /// The options of the first match on it, which name it.
    pub options: Options,
    /// Whether a player uploaded it, and so chose its name.
    pub uploaded: bool,
    /// The best players' best, the shortest first.
    pub times: Vec<BestTime>,
}

/// A player's best time, such as a lap's, on one scenery.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct BestTime {
    /// Who.
    pub player: Player,
    /// The time.
    pub time_ms: u32,
    /// The match in which it was set, unless that is private.
    pub match_id: Option<MatchId>,
    /// When, in milliseconds since 1970.
    pub at_ms: u64,
}
