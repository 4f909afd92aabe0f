//! Players and matches, as the lobby describes them.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Digest, MatchId, Options, PlayerId, Retirement, Seat, SeatClock, Seating};

/// An account, as others see it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Player {
    /// What tells it from all others. Names need not.
    pub id: PlayerId,
    /// Any text that its owner chose.
    pub name: String,
    /// Who is behind it.
    pub kind: PlayerKind,
}

/// Who is behind an account.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum PlayerKind {
    /// A person known by a token alone.
    Guest,
    /// A person with a password, and a name that no other member has.
    Member,
    /// A program.
    Bot,
    /// A program that the host runs.
    HouseBot,
}

impl PlayerKind {
    /// Whether a program plays.
    pub fn is_bot(self) -> bool {
        matches!(self, Self::Bot | Self::HouseBot)
    }
}

/// The program behind a bot's connection. Each seat that it takes records this.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct BotModel {
    /// A name, never a command or a path.
    pub name: String,
    /// Whatever tells its versions apart.
    pub version: String,
}

/// A game that the server hosts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct GameInfo {
    /// Its name.
    pub name: String,
    /// Its default options.
    pub options: Options,
    /// How many may play with them.
    pub seating: Seating,
    /// Whether its seats steer, so that there is movement to [watch](crate::Request::Watch).
    pub real_time: bool,
}

/// What the creator of a match chooses. In JSON, all but `game` and `seats` may be left out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct MatchSpec {
    /// The game's name.
    pub game: String,
    /// The match starts when this many are taken.
    pub seats: u32,
    /// The game's options. Those left out take their defaults.
    #[serde(default)]
    pub options: Options,
    /// The time for each turn. `None` is the server's default, or a week if the options have a
    /// [clock](Options::clock).
    pub turn_ms: Option<u32>,
    /// Whether joining and watching need the invitation code.
    #[serde(default)]
    pub private: bool,
    /// A seed in place of the server's secret one. The match is then unrated.
    pub seed: Option<u64>,
    /// Whether a real-time game ticks as soon as every bot has answered. It is then unrated.
    #[serde(default)]
    pub fast: bool,
    /// An [uploaded](crate::Request::Upload) scenery, in place of the one that the options name.
    pub scenery: Option<Digest>,
}

impl MatchSpec {
    /// A public match with the default options and clock.
    pub fn new(game: impl Into<String>, seats: u32) -> Self {
        let (game, options) = (game.into(), Options::default());
        let (turn_ms, seed, scenery) = (None, None, None);
        Self { game, seats, options, turn_ms, private: false, seed, fast: false, scenery }
    }
}

/// Where a match is in its life.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// Seats are free.
    Waiting,
    /// It is being played.
    Running,
    /// It has a result.
    Finished,
    /// It ended without one.
    Aborted,
}

impl Status {
    /// Whether nothing more will happen.
    pub fn is_over(self) -> bool {
        matches!(self, Self::Finished | Self::Aborted)
    }
}

/// Why a match does not count for ratings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Unrated {
    /// Its creator chose the seed, and so knows all that chance will bring.
    Seeded,
    /// It does not keep to real time.
    Fast,
    /// One player holds several of its seats.
    SharedSeats,
    /// Players come and go while it runs.
    Open,
    /// It has finished, and one of its seats never began to play. The binary encoding gives `None`
    /// for this, and its seats have no [`new_rating`](Occupant::new_rating).
    NotPlayed,
}

impl Unrated {
    /// The binary encoding has a fixed set of variants.
    fn write<S: serde::Serializer>(why: &Option<Self>, to: S) -> Result<S::Ok, S::Error> {
        why.filter(|&why| why != Self::NotPlayed || to.is_human_readable()).serialize(to)
    }
}

/// A match, apart from its log.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct MatchInfo {
    /// Its id.
    pub id: MatchId,
    /// The game's name.
    pub game: String,
    /// Every option, defaults included.
    pub options: Options,
    /// Where it is in its life.
    pub status: Status,
    /// The number of seats with which it starts.
    pub size: u32,
    /// The seats that are taken, in order.
    pub seats: Vec<Occupant>,
    /// Who made it.
    pub creator: PlayerId,
    /// The time for each turn.
    pub turn_ms: u32,
    /// The invitation code, if it is private. Only those who may know the code see such a match.
    pub code: Option<String>,
    /// Why it does not count for ratings, if it does not.
    #[serde(serialize_with = "Unrated::write")]
    pub unrated: Option<Unrated>,
    /// The hash of the seed, once it has started.
    pub seed_hash: Option<Digest>,
    /// Why it is waiting for the store or for a player, while it is. No clock runs meanwhile.
    pub paused: Option<String>,
    /// Why it was aborted, if it was.
    pub abort_reason: Option<String>,
    /// When it was made, in milliseconds since 1970.
    pub created_at_ms: u64,
    /// Whether it ticks as soon as every bot has answered.
    pub fast: bool,
    /// The hash of its track or map, if its game has such a thing.
    pub scenery: Option<Digest>,
    /// Whether players come and go while it runs.
    pub open: bool,
    /// Why it runs slower than real time, while it does. Only JSON carries it.
    #[serde(default, skip_serializing_if = "Option::is_none", with = "crate::json_only")]
    #[ts(as = "Option<String>", optional)]
    #[cfg_attr(feature = "schema", schemars(with = "Option<String>"))]
    pub slowed: Option<String>,
    /// The id of the tournament that it is part of. Only JSON carries it.
    #[serde(default, skip_serializing_if = "Option::is_none", with = "crate::json_only")]
    #[ts(as = "Option<String>", optional)]
    #[cfg_attr(feature = "schema", schemars(with = "Option<String>"))]
    pub tournament: Option<String>,
}

impl MatchInfo {
    /// A public, rated match that waits for all its seats. Its times are 0.
    pub fn new(id: MatchId, game: &str, options: Options, size: u32, creator: PlayerId) -> Self {
        Self {
            id,
            game: game.into(),
            options,
            status: Status::Waiting,
            size,
            seats: Vec::new(),
            creator,
            turn_ms: 0,
            code: None,
            unrated: None,
            seed_hash: None,
            paused: None,
            abort_reason: None,
            created_at_ms: 0,
            fast: false,
            scenery: None,
            open: false,
            slowed: None,
            tournament: None,
        }
    }

    /// Who sits at `seat`.
    pub fn occupant(&self, seat: Seat) -> Option<&Occupant> {
        let place = self.seats.binary_search_by_key(&seat, |occupant| occupant.seat).ok()?;
        Some(&self.seats[place])
    }

    /// Puts `occupant` at `seat`, or empties it.
    pub fn reseat(&mut self, seat: Seat, occupant: Option<Occupant>) {
        let place = self.seats.partition_point(|other| other.seat < seat);
        let taken = self.seats.get(place).is_some_and(|other| other.seat == seat);
        self.seats.splice(place..place + usize::from(taken), occupant);
    }
}

/// A seat and its player.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Occupant {
    /// Which.
    pub seat: Seat,
    /// Who.
    pub player: Player,
    /// The program, if a bot said.
    pub bot: Option<BotModel>,
    /// Why it is out of play, if it is.
    pub retired: Option<Retirement>,
    /// Its score, once the match is finished. A rider who did not finish has none.
    pub score: Option<i64>,
    /// Its rank, once the match is finished.
    pub rank: Option<u32>,
    /// Its player's rating before the match.
    pub rating: Rating,
    /// Its player's rating afterwards, once a rated match is finished.
    pub new_rating: Option<Rating>,
    /// What it has in common with its allies, if the match has sides. Only JSON carries it.
    #[serde(default, skip_serializing_if = "Option::is_none", with = "crate::json_only")]
    #[ts(as = "Option<u32>", optional)]
    #[cfg_attr(feature = "schema", schemars(with = "Option<u32>"))]
    pub side: Option<u32>,
    /// How it stands with its time, once the match has started. Only JSON carries it.
    #[serde(default, skip_serializing_if = "Option::is_none", with = "crate::json_only")]
    #[ts(as = "Option<SeatClock>", optional)]
    #[cfg_attr(feature = "schema", schemars(with = "Option<SeatClock>"))]
    pub clock: Option<SeatClock>,
}

impl Occupant {
    /// A player who has just sat down.
    pub fn new(seat: Seat, player: Player, bot: Option<BotModel>, rating: Rating) -> Self {
        let (retired, score, rank, new_rating, side, clock) = Default::default();
        Self { seat, player, bot, retired, score, rank, rating, new_rating, side, clock }
    }
}

/// How strong a player is at one game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Rating {
    /// The estimate. Everyone starts at 1500.
    pub points: i32,
    /// Whether too few matches stand behind it to rely on it.
    pub provisional: bool,
}

/// A bot that is online and takes challenges.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct OnlineBot {
    /// Its account.
    pub player: Player,
    /// The game that it plays.
    pub game: String,
    /// Its rating at that game.
    pub rating: Rating,
}

/// What became of a player's wait for a quick match.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Pairing {
    /// The player has a seat in a new match, and waits no longer.
    Seated {
        /// The match.
        match_id: MatchId,
        /// The seat.
        seat: Seat,
    },
    /// Nobody has come for a while, and this bot is nearest in rating. The wait goes on.
    Bot(OnlineBot),
}

/// A token with which one of a member's bots signs in. Its secret is shown only when it is made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct BotToken {
    /// Names it, for revoking.
    pub id: u64,
    /// The account that it opens.
    pub bot: Player,
    /// When it was made, in milliseconds since 1970.
    pub created_at_ms: u64,
}
