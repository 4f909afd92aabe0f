//! The sizes that both ends agree on. A later release may raise one, never lower it.

/// The longest frame that a client may send.
pub const REQUEST_BYTES: usize = 16 * 1024;
/// The longest frame that a server may send.
pub const RESPONSE_BYTES: usize = 4 * 1024 * 1024;
/// The longest name of a player, a game, a bot or a bot's version.
pub const NAME_CHARS: usize = 48;
/// The longest explanation of a move.
pub const REASONS_CHARS: usize = 1000;
/// The shortest turn clock.
pub const MIN_TURN_MS: u32 = 100;
/// The longest turn clock: a week.
pub const MAX_TURN_MS: u32 = 7 * 24 * 60 * 60 * 1000;
/// The longest clock for a whole game: two weeks.
pub const MAX_CLOCK_MINUTES: u32 = 14 * 24 * 60;
/// The most that a move adds to it: a day.
pub const MAX_INCREMENT_SECONDS: u32 = 24 * 60 * 60;
/// The most matches, or bots, in one listing.
pub const LISTED_MATCHES: usize = 200;
/// The most of a player's own matches that the lobby lists besides those.
pub const LISTED_OWN_MATCHES: usize = 2000;
/// The most entrants of a tournament, and the most that are active on a ladder.
pub const ENTRANTS: u32 = 2000;
/// The most bots of a tournament that one command plays alone.
pub const OWN_BOTS: u32 = 64;
/// The most games of a tournament in one answer.
pub const LISTED_GAMES: usize = 1000;
/// How many of a seat's latest proposal ids the post remembers.
pub const REMEMBERED_PROPOSALS: usize = 64;
/// How many of a log's latest entries a client can catch up on. From further back it gets a view.
pub const CATCH_UP_ENTRIES: usize = 1024;
/// The longest line of chat, and the longest letter.
pub const TEXT_CHARS: usize = 500;
/// The shortest password.
pub const MIN_PASSWORD_CHARS: usize = 8;
/// The longest password.
pub const MAX_PASSWORD_CHARS: usize = 256;
/// The largest scenery of a match, such as a track or a map.
pub const SCENERY_BYTES: usize = 8 * 1024 * 1024;
/// The longest datagram, in either direction.
pub const DATAGRAM_BYTES: usize = 1100;
/// The most datagrams that one watch may send in a second, in the long run.
pub const DATAGRAMS_PER_SECOND: usize = 100;
/// The longest orders of a seat for one beat.
pub const ORDERS_BYTES: usize = 60;
/// The longest correction of a seat's own entity. A longer one is not sent.
pub const CORRECTION_BYTES: usize = 255;
/// The most entities whose exact poses one frame shows.
pub const TRUE_POSES: usize = 24;
