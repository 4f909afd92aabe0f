//! Checks that this node may still run a match, and hands it to another node.

use std::time::Duration;

use bastide_protocol::{Rejection, RuleError};
use bastide_store::{Change, NodeId};

use super::MatchActor;
use crate::matches::rules::post::AnyPost;

/// When a match comes from another node, it ticks after this long. Its followers are mostly still
/// connected, and need only that to watch it again.
const SETTLING: Duration = Duration::from_millis(100);

/// Why an actor can do no more for its match.
pub(super) enum Loss {
    /// It has another actor, or may have.
    Moved,
    Failed(Rejection),
    /// This server cannot run it, and another may.
    Unplayable(Rejection),
}

impl MatchActor {
    /// Stops or starts the clocks as need be. Gives whether what is committed may be announced.
    pub(super) fn check_ownership(&mut self) -> bool {
        if self.record.info.status.is_over() {
            return true;
        }
        let is_leased = self.matches.cluster.is_leased();
        if self.matches.cluster.own() != self.owner {
            self.lost.get_or_insert(Loss::Moved);
            return false;
        }
        self.update_pause();
        is_leased
    }

    pub(super) fn update_pause(&mut self) {
        let why = self.matches.trouble().or(self.check_absence()).or(self.check_arrivals());
        if self.record.info.paused.as_deref() != why {
            self.record.info.paused = why.map(String::from);
            self.clock.set_paused(why.is_some());
            self.seat_clocks.outdate();
            self.describe();
            // The clocks that followers have been counting down are wrong now.
            self.guarded(|actor| actor.announce(true));
        }
    }

    /// Saves all, and gives the log to `successor` in the same commit.
    pub(super) fn hand_over(&mut self, successor: NodeId) -> Result<(), RuleError> {
        self.post.iter_mut().for_each(|post| post.save_soon());
        self.begin_write(vec![Change::Leased(successor)], None)
    }

    pub(super) fn is_handing_over(&self) -> bool {
        self.pending_write.as_ref().is_some_and(|pending_write| pending_write.hands_over)
    }

    /// Gives the players of a recovered match time to come back.
    pub(super) fn give_grace(&self, post: &mut dyn AnyPost) {
        let grace = Duration::from_millis(self.matches.ops.config.matches.resume_grace_ms.into());
        let cluster = &self.matches.cluster;
        let is_restart = cluster.started.elapsed() < grace && !cluster.has_had_company();
        let wait = if is_restart { grace } else { SETTLING.min(grace) };
        post.delay(wait, grace - wait);
    }
}
