//! What a client can ask. The rule on variants in [`crate::message`] holds here too.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[cfg(doc)]
use crate::Reply;
use crate::{
    BotModel, Digest, MatchId, MatchSpec, Payload, PlayerId, Proposal, Relation, Seat, Seq, Stream,
    tournament::{TournamentOrder, TournamentSpec},
};

/// What a client can ask. The answer is [`Reply::Done`] unless another is named.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Request {
    /// Makes an account and signs in to it. Gives [`Reply::SignedIn`], with its token.
    SignUp {
        /// The player's name.
        name: String,
        /// The program, for a bot's account. Without it the account is a guest's.
        bot: Option<BotModel>,
    },
    /// Signs in. Gives [`Reply::SignedIn`].
    SignIn {
        /// The account's token.
        token: String,
        /// The program, if the account is a bot's.
        bot: Option<BotModel>,
    },
    /// Gives [`Reply::Games`].
    ListGames,
    /// Gives [`Reply::Matches`]: those in which the player sits, then public ones, of all that are
    /// waiting or running.
    ListMatches,
    /// Gives [`Reply::Bots`].
    ListBots,
    /// Lists this bot as taking challenges for as long as the connection lasts.
    Offer {
        /// The game that it plays.
        game: String,
    },
    /// Makes a match with no one in it. Gives [`Reply::Created`].
    Create(MatchSpec),
    /// Takes a seat. Gives [`Reply::Joined`], also if the player has it already.
    Join {
        /// The match.
        match_id: MatchId,
        /// A particular seat. Only a bot may take several.
        seat: Option<Seat>,
        /// The invitation code of a private match.
        code: Option<String>,
    },
    /// Frees a seat before the start; afterwards it is the same as [`Request::Resign`].
    Leave {
        /// The match.
        match_id: MatchId,
        /// The sender's seat.
        seat: Seat,
    },
    /// Gives a running match up.
    Resign {
        /// The match.
        match_id: MatchId,
        /// The sender's seat.
        seat: Seat,
    },
    /// Sends a player a letter that asks them to take a seat. Open to the match's creator and its players.
    Invite {
        /// The match.
        match_id: MatchId,
        /// Who is asked.
        player: PlayerId,
        /// A particular seat.
        seat: Option<Seat>,
    },
    /// Starts the match's updates. This is how to play, to watch and to resume.
    Follow(Follow),
    /// Stops them.
    Unfollow {
        /// The match.
        match_id: MatchId,
        /// As in the [`Follow`].
        seat: Option<Seat>,
    },
    /// Offers a command. Gives [`Reply::Accepted`] once it is committed.
    Propose {
        /// The match.
        match_id: MatchId,
        /// The command.
        proposal: Proposal<Payload>,
    },
    /// Does nothing, so that a client can time the round trip.
    Ping,
    /// Ends a match without a result. Open to an admin, to its creator before it starts, and to its
    /// players while one of them is [awaited](crate::SeatClock::awaited).
    Abort {
        /// The match.
        match_id: MatchId,
    },
    /// Seats the sender in the sequel of a match that they played, and invites the other players.
    /// Gives [`Reply::Created`], with the same match for all who ask.
    Rematch {
        /// The match that is over.
        match_id: MatchId,
    },
    /// Waits for a quick match, until a [`Pairing`](crate::Pairing) or the connection's end.
    Queue {
        /// The game.
        game: String,
    },
    /// Stops waiting.
    Unqueue,
    /// Writes in the chat of a match that the sender follows.
    Say {
        /// The match.
        match_id: MatchId,
        /// One line.
        text: String,
    },
    /// Sends a player a [`Letter`](crate::Letter), which waits for them if they are away.
    Tell {
        /// Who gets it.
        player: PlayerId,
        /// One line.
        text: String,
    },
    /// Throws one of the sender's letters away. An invitation that is still offered is then declined,
    /// but its match goes on waiting.
    Dismiss {
        /// Its id.
        letter: u64,
    },
    /// Changes a guest's name. Gives [`Reply::SignedIn`].
    Rename {
        /// The new name.
        name: String,
    },
    /// Makes the guest who is signed in a member, with the same token, or else a new member. Gives
    /// [`Reply::SignedIn`].
    Register {
        /// A name that no member has, in any letter case.
        name: String,
        /// The password.
        password: String,
    },
    /// Signs a member in. Gives [`Reply::SignedIn`], with a new token.
    LogIn {
        /// The member's name, in any letter case.
        name: String,
        /// The password.
        password: String,
    },
    /// Revokes the token with which the connection signed in, and so ends the connection.
    LogOut,
    /// Changes a member's password, and revokes the member's other tokens.
    ChangePassword {
        /// The password until now.
        old: String,
        /// The password from now on.
        new: String,
    },
    /// Makes a token for the member's bot of this name, and the bot if it is new. Gives
    /// [`Reply::Token`].
    CreateToken {
        /// The bot's name.
        bot: String,
    },
    /// Gives [`Reply::Tokens`].
    ListTokens,
    /// Revokes a token of one of the sender's bots, and ends the connections that use it.
    RevokeToken {
        /// Its id.
        token: u64,
    },
    /// Takes away or gives back a player's chat and letters. Open to an admin.
    Mute {
        /// Whose.
        player: PlayerId,
        /// Whether they are taken away.
        muted: bool,
    },
    /// Shuts a player and their bots out, or lets them back in. Open to an admin.
    Ban {
        /// Whom.
        player: PlayerId,
        /// Whether they are shut out.
        banned: bool,
    },
    /// Starts the movement of a real-time match that the sender follows. It travels in datagrams.
    Watch {
        /// The match.
        match_id: MatchId,
        /// As in the [`Follow`]. A seat's newest watch steers it.
        seat: Option<Seat>,
        /// The first byte of the watch's datagrams. Any earlier watch on this channel ends.
        channel: u8,
        /// How much the sender is told.
        #[serde(default)]
        detail: Detail,
    },
    /// Stops it.
    Unwatch {
        /// As in the [`Watch`](Self::Watch).
        channel: u8,
    },
    /// Sends the next piece of a scenery. The last gives [`Reply::Uploaded`], once the game has
    /// checked the whole.
    Upload {
        /// The game that it is for.
        game: String,
        /// The length of the whole.
        total: u32,
        /// Where this piece begins. Zero starts a new upload.
        offset: u32,
        /// The piece.
        bytes: Vec<u8>,
    },
    /// Gives [`Reply::Piece`].
    Download {
        /// The scenery's hash.
        scenery: Digest,
        /// Where the piece begins.
        offset: u32,
    },
    /// Gives [`Reply::Regions`], for a match that the sender follows.
    Regions {
        /// The match.
        match_id: MatchId,
    },
    /// Carries a note of a watch's [`Relay`](crate::motion::relay::Relay). Its first volunteers it.
    Relay {
        /// As in the [`Watch`](Self::Watch).
        channel: u8,
        /// The note.
        note: Vec<u8>,
    },
    /// Offers to end a running match without a result. It is aborted once every one of its players,
    /// those who have resigned too, has offered that within ten seconds.
    OfferAbort {
        /// The match.
        match_id: MatchId,
        /// Makes the offer a standing one, for the case that all its players leave together, as the bots
        /// of one command do. It may be made before the start, and not in an open match.
        #[serde(default)]
        if_all_leave: bool,
    },
    /// Gives [`Reply::Overview`], and later one [`Changed`](crate::ServerMessage::Changed).
    Overview,
    /// Makes a match of two, seats the sender, and invites one player. Gives [`Reply::Created`].
    Challenge {
        /// Who is asked. A bot must be [offering](Self::Offer) the game.
        player: PlayerId,
        /// The match. Against a person it is private.
        spec: MatchSpec,
    },
    /// Says no to an invitation that the sender has had.
    Decline {
        /// The id of its letter.
        invitation: u64,
    },
    /// Takes back an invitation that the sender has sent.
    Cancel {
        /// Its id.
        invitation: u64,
    },
    /// Seats the sender in the public, open match that all who ask for the same game, options and
    /// scenery share, and makes it if need be. Gives [`Reply::Created`].
    Enter(MatchSpec),
    /// Befriends or blocks a player, or undoes that.
    Relate {
        /// Whom.
        player: PlayerId,
        /// How.
        relation: Relation,
    },
    /// Gives [`Reply::Friends`].
    ListFriends,
    /// Makes a tournament. Gives [`Reply::Tournament`].
    CreateTournament {
        /// What it is like.
        #[serde(with = "crate::json_text")]
        #[ts(as = "TournamentSpec")]
        #[cfg_attr(feature = "schema", schemars(with = "TournamentSpec"))]
        spec: Box<TournamentSpec>,
        /// With `own_bots`: an id and a secret code of the sender's choosing. If the tournament exists, it
        /// is taken up again.
        key: Option<(String, String)>,
    },
    /// Gives [`Reply::Tournament`], after carrying out the order if there is one.
    Tournament {
        /// Its id.
        id: String,
        /// The code of a private one.
        code: Option<String>,
        /// What to do. After `enter`, the connection is sent the tournament's
        /// [news](crate::ServerMessage::Tournament) for as long as it lasts.
        #[serde(default, with = "crate::json_text")]
        #[ts(as = "Option<TournamentOrder>")]
        #[cfg_attr(feature = "schema", schemars(with = "Option<TournamentOrder>"))]
        order: Option<TournamentOrder>,
    },
    /// Gives [`Reply::Standings`].
    Standings {
        /// The tournament.
        id: String,
        /// The code of a private one.
        code: Option<String>,
    },
    /// Gives [`Reply::TournamentGames`]: up to 1,000, in order.
    TournamentGames {
        /// The tournament.
        id: String,
        /// The code of a private one.
        code: Option<String>,
        /// The lowest number that is wanted.
        from: u64,
    },
}

/// Which updates a client wants. In JSON, all but `match_id` may be left out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Follow {
    /// The match.
    pub match_id: MatchId,
    /// The log.
    #[serde(default)]
    pub stream: Stream,
    /// A seat that the sender holds, or `None` to watch.
    pub seat: Option<Seat>,
    /// The invitation code, to watch a private match.
    pub code: Option<String>,
    /// The last number that the client has, or `None` if it has nothing.
    pub after: Option<Seq>,
    /// Whether every update carries the view and the legal commands: for a client without the rules.
    #[serde(default)]
    pub views: bool,
}

/// How much a client is told of its own entity. For a spectator the first two are the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Detail {
    /// Corrections, about five a second, for a client that has the game's physics.
    #[default]
    Predicted,
    /// Its exact pose at each beat, and the input that it has reached.
    Exact,
    /// As `Exact`, and the exact poses of all entities too.
    Truth,
}
