//! What the HTTP API takes and answers about moderation. Times are in milliseconds since 1970.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{ChatLine, Digest, MatchId, MatchInfo, Player, PlayerId};

/// A page of a listing, newest first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "schema", schemars(rename = "{T}Page"))]
pub struct Page<T> {
    /// Up to 50. A search may give fewer, or none, and still have a next page.
    pub items: Vec<T>,
    /// The `before` that gives the next page, or `None` on the last.
    pub next: Option<String>,
}

/// What an admin can impose on a player and their bots.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum SanctionKind {
    /// They cannot write to others.
    Mute,
    /// They cannot sign in.
    Ban,
}

/// A mute or a ban that is in force.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Sanction {
    /// What the player is told. It is empty if none was given.
    pub reason: String,
    /// When it ends by itself, if it does.
    pub until_ms: Option<u64>,
}

/// Imposes a mute or a ban.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Impose {
    /// What the player is told.
    pub reason: String,
    /// How long it lasts. Without it, it lasts until an admin lifts it.
    pub minutes: Option<u32>,
}

/// A player as admins see them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct PlayerRecord {
    /// The account.
    pub player: Player,
    /// The member whose bot it is.
    pub owner: Option<Player>,
    /// When it was made.
    pub created_at_ms: u64,
    /// Whether it is an admin.
    pub admin: bool,
    /// Its own mute.
    pub mute: Option<Sanction>,
    /// Its own ban.
    pub ban: Option<Sanction>,
    /// The id and the note of the invitation link by which it came.
    pub invitation: Option<(u64, String)>,
}

/// A match as admins see it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct MatchRecord {
    /// The match, without its code.
    pub info: MatchInfo,
    /// Whether it needs a code.
    pub private: bool,
}

/// What opens a match.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct MatchCode {
    /// Its code, if it is private.
    pub code: Option<String>,
}

/// Why an admin does something, for the log of admins' actions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Note {
    /// One line, which may be empty.
    #[serde(default)]
    pub text: String,
}

/// A track or a map that a player has brought or saved.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct UploadRecord {
    /// Its hash.
    pub scenery: Digest,
    /// Its game, once it has been saved or played.
    pub game: Option<String>,
    /// Who brought it, unless several did.
    pub uploader: Option<Player>,
    /// The names under which it is saved, up to ten.
    pub names: Vec<String>,
    /// Whether the lobby offers it.
    pub offered: bool,
    /// Its size.
    pub bytes: u64,
    /// When it came.
    pub created_at_ms: u64,
}

/// The built-in tracks or maps of a game that the lobby leaves out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct HiddenSceneries {
    /// Their names.
    pub names: Vec<String>,
    /// The built-in one for quick matches, if the game's default is left out. Without it they are on the
    /// first upload that the lobby offers.
    pub instead: Option<String>,
}

/// Tells the admins about a player.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct NewReport {
    /// About whom.
    pub player: PlayerId,
    /// What is wrong.
    pub text: String,
    /// The match in which it happened.
    pub match_id: Option<MatchId>,
    /// The id of the player's line of chat that it is about.
    pub chat: Option<u64>,
    /// The id of the player's letter to the caller that it is about.
    pub letter: Option<u64>,
}

/// A report as admins see it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Report {
    /// Its id.
    pub id: u64,
    /// Who made it.
    pub from: Player,
    /// About whom.
    pub about: Player,
    /// What is wrong.
    pub text: String,
    /// The match in which it happened.
    pub match_id: Option<MatchId>,
    /// The id of the line of chat that it is about.
    pub chat: Option<u64>,
    /// That line, or the letter, as the server had it.
    pub quote: Option<String>,
    /// When it was made.
    pub at_ms: u64,
    /// When an admin closed it.
    pub closed_at_ms: Option<u64>,
    /// What that admin noted.
    pub outcome: Option<String>,
}

/// A line of chat with up to 20 lines on each side, oldest first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ChatContext {
    /// The lines.
    pub lines: Vec<ChatLine>,
}

/// What the host tells everyone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Announcement {
    /// One line.
    pub text: String,
    /// When it was posted, which tells it from an earlier one.
    pub at_ms: u64,
    /// When it is taken down by itself, if it is.
    pub until_ms: Option<u64>,
}

/// Posts a notice to everyone, in place of any earlier one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Announce {
    /// One line.
    pub text: String,
    /// How long it stays. Without it, it stays until an admin takes it down.
    pub minutes: Option<u32>,
}

/// Asks for an invitation link.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct NewInvitationLink {
    /// For whom it is, as a reminder to admins. It may be empty.
    pub note: String,
    /// How many people it lets in: 1 to 10,000.
    pub uses: u32,
    /// How long it works: 1 to 365 days.
    pub days: u32,
}

/// An invitation link that still works.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct InvitationLink {
    /// Its id.
    pub id: u64,
    /// For whom it is.
    pub note: String,
    /// How many more people it lets in.
    pub uses_left: u32,
    /// When it stops working.
    pub expires_at_ms: u64,
}

/// A new link, which is shown only this once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct IssuedLink {
    /// What follows the server's origin, such as `/join#SECRET`.
    pub path: String,
    /// When it stops working.
    pub expires_at_ms: u64,
}

/// What an admin can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum AdminActionKind {
    /// Muted a player.
    Mute,
    /// Lifted a mute.
    Unmute,
    /// Banned a player.
    Ban,
    /// Lifted a ban.
    Unban,
    /// Erased a player.
    Erase,
    /// Made an admin.
    Grant,
    /// Made an admin an ordinary member.
    Revoke,
    /// Made a member.
    AddMember,
    /// Gave a member a new password.
    ResetPassword,
    /// Made a reset link.
    ResetLink,
    /// Made an invitation link.
    Invite,
    /// Withdrew an invitation link.
    WithdrawInvitation,
    /// Took a private match's code.
    OpenMatch,
    /// Aborted a match.
    AbortMatch,
    /// Had the lobby offer a track or a map.
    OfferScenery,
    /// Took one off the lobby.
    WithdrawScenery,
    /// Deleted one.
    DeleteScenery,
    /// Chose which built-in ones the lobby leaves out.
    HideSceneries,
    /// Closed a report.
    CloseReport,
    /// Posted a notice.
    PostNotice,
    /// Took the notice down.
    ClearNotice,
    /// Made a role for an analyst.
    AddAnalyst,
    /// Gave an order to another's tournament.
    OrderTournament,
}

/// An entry in the log of admins' actions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct AdminAction {
    /// Its id.
    pub id: u64,
    /// Who did it, or `None` for the host's command line.
    pub admin: Option<Player>,
    /// What they did.
    pub action: AdminActionKind,
    /// To whom.
    pub player: Option<Player>,
    /// To what: the id of a match, a report or a link, a scenery's hash, or a game.
    pub subject: Option<String>,
    /// The reason, the length of time or the text.
    pub detail: String,
    /// When.
    pub at_ms: u64,
}
