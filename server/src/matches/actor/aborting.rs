//! Ending a match without a result: by an admin, by all its players, or by one of them before all have come.

use std::{
    collections::{HashMap, HashSet},
    time::Duration,
};

use bastide_protocol::{InvitationState, PlayerId, Reason, Rejection, Reply, Status};
use bastide_store::{AbortCause, Change};
use tokio::time::Instant;

use super::{MatchActor, followers::Follower, over, seats::Plan};
use crate::matches::request::{ABORTED_BY_ADMIN, players};

const ALL_HAVE_LEFT: &str = "all its players have left";
/// An offer stands for this long, so that none can be taken up when the match has turned.
const OFFER: Duration = Duration::from_secs(10);
/// The time that players have to come back, where they have agreed to abort if they all leave.
const ABSENCE: Duration = Duration::from_secs(20);

fn part_of_tournament() -> Rejection {
    Reason::Forbidden.because("a tournament's match cannot be called off, but you can resign")
}

#[derive(Default)]
pub(super) struct Offers {
    /// Until when each player's stands.
    now: HashMap<PlayerId, Duration>,
    if_all_leave: HashSet<PlayerId>,
    /// When the match is aborted, unless someone comes back.
    pub deadline: Option<Instant>,
}

impl MatchActor {
    pub(super) fn abort(&self, player: PlayerId, admin: bool) -> Result<Plan, Rejection> {
        let info = &self.record.info;
        let may_call_off = !self.seat_clocks.awaited.is_empty() && players(info).contains(&player);
        if self.record.fixture.is_some() && !admin {
            return Err(part_of_tournament());
        }
        let abort = match info.status {
            Status::Running if may_call_off => Some(
                AbortCause::CalledOff.because("it was called off before all its players had come"),
            ),
            _ if !admin && info.creator != player => None,
            Status::Aborted => return Ok((Reply::Done, None)),
            Status::Waiting if info.creator == player => {
                Some(AbortCause::CalledOff.because("its creator called it off"))
            }
            Status::Waiting | Status::Running => {
                admin.then(|| AbortCause::Admin.because(ABORTED_BY_ADMIN))
            }
            _ => return Err(over()),
        };
        let refusal = "only an admin may abort a match, or its creator before it starts";
        let abort = abort.ok_or_else(|| Reason::Forbidden.because(refusal))?;
        Ok((Reply::Done, Some(vec![Change::Aborted(abort)])))
    }

    /// Ends a match whose tournament has no more use for it.
    pub(super) fn call_off(&self, why: &str) -> Plan {
        let abort = || vec![Change::Aborted(AbortCause::CalledOff.because(why))];
        (Reply::Done, (!self.record.info.status.is_over()).then(abort))
    }

    /// Calls off a match that was made for the player `to`, who will not sit in it.
    pub(super) fn close_invitation(
        &self,
        id: u64,
        to: PlayerId,
        answer: InvitationState,
    ) -> Result<Plan, Rejection> {
        let info = &self.record.info;
        if info.status != Status::Waiting || players(info).contains(&to) {
            return Ok((Reply::Done, None));
        }
        let what = if self.record.rematch_of.is_some() { "rematch" } else { "challenge" };
        let aborted = Change::Aborted(match answer {
            InvitationState::Declined => {
                AbortCause::Declined.because(format_args!("the {what} was declined"))
            }
            _ => AbortCause::CalledOff.because(format_args!("the {what} was cancelled")),
        });
        Ok((Reply::Done, Some(vec![Change::InvitationClosed { id, answer }, aborted])))
    }

    /// All must agree, so nobody gets out of a lost match against someone else.
    pub(super) fn offer_abort(
        &mut self,
        player: PlayerId,
        if_all_leave: bool,
    ) -> Result<Plan, Rejection> {
        let (info, offers, now) = (&self.record.info, &mut self.offers, self.clock.now());
        // An open city is not its visitors' to close.
        let mut needed = players(info).into_iter().chain(info.open.then_some(info.creator));
        let is_running = info.status == Status::Running;
        if !needed.clone().any(|it| it == player) {
            return Err(Reason::NotSeated.because("only its players may offer to abort a match"));
        } else if self.record.fixture.is_some() {
            return Err(part_of_tournament());
        } else if if_all_leave && info.open {
            return Err(Reason::Invalid.because("an open match outlasts its players"));
        } else if info.status.is_over() || !(is_running || if_all_leave) {
            return Err(Reason::NotRunning.because("the match is not running"));
        }
        let change = if if_all_leave {
            offers.if_all_leave.insert(player);
            (is_running && needed.all(|it| offers.if_all_leave.contains(&it)))
                .then_some(Change::Transient)
        } else {
            offers.now.retain(|_, until| *until > now);
            offers.now.insert(player, now + OFFER);
            let abort = AbortCause::CalledOff.because("all its players called it off");
            needed.all(|it| offers.now.contains_key(&it)).then_some(Change::Aborted(abort))
        };
        Ok((Reply::Done, change.map(|change| vec![change])))
    }

    /// Why its clocks must stand still, if its players have all left and have agreed to abort then.
    pub(super) fn check_absence(&mut self) -> Option<&'static str> {
        let is_seated = |it: &Follower| it.viewer.seat.is_some() && !it.client.is_closed();
        let is_awaiting =
            self.record.info.status == Status::Waiting || !self.seat_clocks.awaited.is_empty();
        if !self.record.transient || is_awaiting || self.followers.iter().any(is_seated) {
            self.offers.deadline = None;
            return None;
        }
        if *self.offers.deadline.get_or_insert_with(|| Instant::now() + ABSENCE) <= Instant::now() {
            self.abort_reason = Some(AbortCause::Abandoned.because(ALL_HAVE_LEFT));
        }
        Some(ALL_HAVE_LEFT)
    }
}
