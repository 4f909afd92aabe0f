//! How long a match waits for its players.

use std::time::Duration;

use bastide_protocol::MatchInfo;
use bastide_store::Record;

use crate::ops::config::Matches;

/// A match is slow if it gives this long for a turn, and that long for the game. Its players are not
/// expected to be there at the same time.
const SLOW: [Duration; 2] = [Duration::from_secs(3600), Duration::from_secs(12 * 3600)];

fn is_slow(info: &MatchInfo) -> bool {
    Duration::from_millis(info.turn_ms.into()) >= SLOW[0]
        && info.options.clock().is_none_or(|clock| clock.total >= SLOW[1])
}

/// When it is aborted if seats are still free, in milliseconds since 1970.
pub(crate) fn fill_by_ms(settings: &Matches, info: &MatchInfo) -> u64 {
    let wait_ms = if is_slow(info) { settings.slow_waiting_ms } else { settings.waiting_ms };
    info.created_at_ms + u64::from(wait_ms)
}

/// How long a player has to come to a match that has started without them.
pub(super) fn arrival_time(settings: &Matches, Record { info, fixture, .. }: &Record) -> Duration {
    let wait_ms = if is_slow(info) { settings.slow_waiting_ms } else { settings.arrival_ms };
    fixture.as_ref().map_or(Duration::from_millis(wait_ms.into()), |it| it.arrival)
}
