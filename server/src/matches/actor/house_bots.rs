//! Sends the house's bots out of an open match that nobody else follows, so that it can sleep.

use std::time::Duration;

use bastide_protocol::{PlayerKind, PostError, RuleError, Seat};

use super::MatchActor;

/// They stay for this long, or for half of the match's idle limit if that is less.
const PATIENCE: Duration = Duration::from_secs(120);

impl MatchActor {
    pub(super) fn dismiss_lone_house_bots(&mut self) -> Result<(), RuleError> {
        let (Some(idle_limit), Some(post)) = (self.loading.idle_limit, &mut self.post) else {
            return Ok(());
        };
        let (info, now) = (&self.record.info, self.clock.now());
        let is_house = |seat: Seat| {
            info.occupant(seat).is_some_and(|it| it.player.kind == PlayerKind::HouseBot)
        };
        let mut followers = self.followers.iter().filter(|it| !it.client.is_closed());
        if followers.any(|it| !it.viewer.seat.is_some_and(is_house)) {
            self.loading.visited = now;
        }
        if now < self.loading.visited + PATIENCE.min(idle_limit / 2) {
            return Ok(());
        }
        self.loading.visited = now;
        for seat in info.seats.iter().map(|it| it.seat).filter(|&seat| is_house(seat)) {
            // One that is refused has left already.
            if let Err(PostError::Fault(fault)) = post.retire(seat, now) {
                return Err(fault);
            }
        }
        Ok(())
    }
}
