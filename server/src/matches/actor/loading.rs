//! When a costly match has its post in memory: not while it waits for players or for room, nor while it
//! is an open one with nobody in it.

use std::time::Duration;

use bastide_protocol::{Reason, Rejection, RuleError, Status};
use bastide_store::AbortCause;
use tokio::time::Instant;
use tokio_util::task::AbortOnDropHandle;

use super::{
    MatchActor, WAITING_REQUESTS,
    ownership::Loss,
    prepare::{Prepared, is_costly, prepare},
};
use crate::{
    matches::request::{MatchAction, MatchRequest, SeatingAction},
    ops::unavailable,
};

/// An open match sleeps when it has had nobody for this long.
const LINGERING: Duration = Duration::from_secs(5);
/// After a refusal that may pass, a match that must run asks again after this long.
const RETRY: Duration = Duration::from_secs(2);

#[derive(Default)]
pub(super) struct Loading {
    /// The making of its post, and the match's time when that began.
    pub preparing: Option<(AbortOnDropHandle<Result<Prepared, Rejection>>, Duration)>,
    /// A post for its start, until the last seat is taken.
    pub ready: Option<Prepared>,
    /// Requests that wait for its post.
    pub parked: Vec<MatchRequest>,
    /// When it prepares with nobody asking: to go on, or to close if it has slept for its idle limit.
    pub due: Option<Instant>,
    /// How long it may sleep, if it does.
    pub idle_limit: Option<Duration>,
    /// When it last had anyone but the house's bots.
    pub visited: Duration,
    /// When it last had anyone.
    attended: Duration,
}

impl MatchActor {
    pub(super) fn is_costly(&self) -> bool {
        self.matches.games.rules(&self.record.info.game).is_ok_and(|rules| is_costly(&**rules))
    }

    fn is_unloaded(&self) -> bool {
        self.record.info.status == Status::Running
            && self.post.is_none()
            && self.abort_reason.is_none()
    }

    /// Settles what a new actor does first.
    pub(super) fn plan_loading(&mut self) {
        let (info, rules) =
            (&self.record.info, self.matches.games.rules(&self.record.info.game).ok());
        self.loading.idle_limit =
            rules.filter(|_| info.open).and_then(|it| it.idle_limit(&info.options));
        if self.is_unloaded() {
            self.loading.due = Some(Instant::now() + self.loading.idle_limit.unwrap_or_default());
        }
    }

    pub(super) fn begin_preparing(&mut self, must_run: bool) {
        if self.loading.preparing.is_none() {
            let (now, record) = (self.clock.now(), self.record.clone());
            let payer = record.payer;
            let task = self.matches.ops.network.spawn(prepare(
                self.matches.clone(),
                record,
                payer,
                must_run,
                now,
            ));
            self.loading.preparing = Some((AbortOnDropHandle::new(task), now));
        }
    }

    /// When [`handle_due`](Self::handle_due) is to be called.
    pub(super) fn due(&self) -> Option<Instant> {
        self.loading.due.filter(|_| self.loading.preparing.is_none())
    }

    pub(super) fn handle_due(&mut self) {
        match self.record.info.status {
            Status::Running => self.begin_preparing(true),
            _ => self.loading.due = None,
        }
    }

    /// Keeps a request that needs the post until there is one, and gives any other back.
    pub(super) fn park(&mut self, request: MatchRequest) -> Option<MatchRequest> {
        let aborts = matches!(
            request.action,
            MatchAction::Seating(
                SeatingAction::Abort { .. }
                    | SeatingAction::OfferAbort { .. }
                    | SeatingAction::CallOff { .. }
            )
        );
        let tidies =
            matches!(request.action, MatchAction::Forget(_) | MatchAction::Unfollow { .. });
        if !self.is_unloaded() || aborts || (tidies && self.loading.parked.is_empty()) {
            return Some(request);
        }
        if self.loading.parked.len() >= WAITING_REQUESTS {
            request.answer.give(Err(unavailable("the match is being loaded")));
        } else {
            self.loading.parked.push(request);
            // One that sleeps is admitted like a new one, unless it has players to come back.
            let has_players = !self.record.info.seats.is_empty();
            self.begin_preparing(
                self.loading.idle_limit.is_none() || (has_players && self.is_resumed),
            );
        }
        None
    }

    pub(super) fn handle_prepared(
        &mut self,
        outcome: Result<Prepared, Rejection>,
    ) -> Result<(), RuleError> {
        let Some((_, began)) = self.loading.preparing.take() else { return Ok(()) };
        let parked = std::mem::take(&mut self.loading.parked);
        match outcome {
            Ok(prepared) if self.record.info.status == Status::Waiting => {
                self.loading.ready = Some(prepared)
            }
            Ok(mut prepared) => {
                prepared.post.delay(self.clock.now() - began, Duration::ZERO);
                self.give_grace(&mut *prepared.post);
                let is_due = self.loading.due.take().is_some_and(|due| due <= Instant::now());
                if is_due && parked.is_empty() && self.loading.idle_limit.is_some() {
                    prepared.post.close()?;
                }
                self.is_resumed = false;
                self.load_post(prepared);
                parked.into_iter().try_for_each(|request| self.handle(request))?;
            }
            Err(refusal) => {
                let mut told = refusal.clone();
                if told.reason == Reason::Limit {
                    told.message = format!("its creator has no room for the match: {told}");
                }
                parked.into_iter().for_each(|request| request.answer.give(Err(told.clone())));
                self.handle_refusal(refusal);
            }
        }
        Ok(())
    }

    fn handle_refusal(&mut self, refusal: Rejection) {
        let (may_pass, soon) = (refusal.retry_after_ms.is_some(), Instant::now() + RETRY);
        if self.record.info.status == Status::Waiting {
            if self.is_ready() {
                self.loading.due = Some(soon);
            } else if let Some((_, last_join)) = self.deferred.pop_front() {
                last_join.give(Err(refusal.clone()));
            }
            self.abort_reason = (!may_pass)
                .then(|| AbortCause::Failed.because(format_args!("it could not start: {refusal}")));
        } else if may_pass {
            self.loading.due = self.loading.due.max(Some(soon));
        } else if refusal.reason == Reason::Version || self.loading.idle_limit.is_none() {
            tracing::warn!(id = %self.record.info.id, "the match is not resumed: {refusal}");
            self.lost = Some(Loss::Unplayable(refusal));
        } else {
            self.loading.due = self.loading.due.max(Some(soon + 30 * RETRY));
        }
    }

    pub(super) fn load_post(&mut self, Prepared { post, holding }: Prepared) {
        self.cpu_use.begin(holding, &*post);
        self.loading.attended = self.clock.now();
        self.loading.visited = self.clock.now();
        self.set_post(post);
    }

    /// Whether it is an open match that has had nobody for a while.
    pub(super) fn is_deserted(&mut self) -> bool {
        if self.loading.idle_limit.is_none() || self.post.is_none() {
            return false;
        }
        let (info, now) = (&self.record.info, self.clock.now());
        let mut seats = self
            .followers
            .iter()
            .filter(|it| !it.client.is_closed())
            .filter_map(|it| it.viewer.seat);
        if self.watchers.any() || seats.any(|seat| info.occupant(seat).is_some()) {
            self.loading.attended = now;
        }
        now >= self.loading.attended
            + LINGERING.min(self.loading.idle_limit.unwrap_or_default() / 2)
    }

    /// Saves all, and once that is stored lets the post go.
    pub(super) fn suspend(&mut self) -> Result<(), RuleError> {
        self.post.iter_mut().for_each(|post| post.save_soon());
        self.begin_write(Vec::new(), None)?;
        if self.pending_write.is_none() {
            self.post = None;
            self.unload();
            let lingered = self.clock.now() - self.loading.attended;
            self.loading.due = self
                .loading
                .idle_limit
                .map(|limit| Instant::now() + limit.saturating_sub(lingered));
        }
        Ok(())
    }
}
