//! A match's commits: one at a time, and nothing is announced until the store has it.

use bastide_protocol::{
    Occupant, PlayerId, Reason, Reply, RuleError, SeatClock, Seq, ServerMessage, Status, Unrated,
};
use bastide_store::{Abort, AbortCause, Change, Receipt, Write, WriteError};

use super::{MatchActor, ownership::Loss};
use crate::{
    matches::{
        request::{are_all_bots, moved},
        responder::Responder,
    },
    ops::{STOPPING, unavailable},
};

pub(super) struct PendingWrite {
    pub receipt: Receipt,
    /// What the request that caused it is told once it has landed.
    pub reply: Option<(Responder, Reply)>,
    aborts: bool,
    pub hands_over: bool,
}

impl MatchActor {
    /// Starts the next write, if there is anything to write.
    pub(super) fn advance(&mut self) -> Result<(), RuleError> {
        if let Some(abort) = self.abort_reason.take() {
            return self.begin_write(vec![Change::Aborted(abort)], None);
        }
        if self.is_ready()
            && self.clock.now() < self.expires
            && self.loading.due.is_none()
            && self.can_start()
        {
            let started = self.start(None)?;
            return self.begin_write(vec![started], None);
        }
        while self.pending_write.is_none()
            && !self.is_preparing_to_start()
            && let Some((action, answer)) = self.deferred.pop_front()
        {
            self.reseat(action, answer)?;
        }
        self.loading.ready = None;
        self.dismiss_lone_house_bots()?;
        match self.matches.cluster.successor(self.record.info.id) {
            _ if self.pending_write.is_some() => Ok(()),
            Some(successor) => self.hand_over(successor),
            None if self.is_deserted() => self.suspend(),
            None => self.begin_write(Vec::new(), None),
        }
    }

    /// Sends `changes` to the store, together with whatever the post has waiting.
    pub(super) fn begin_write(
        &mut self,
        changes: Vec<Change>,
        reply: Option<(Responder, Reply)>,
    ) -> Result<(), RuleError> {
        let aborts = changes.iter().any(|change| matches!(change, Change::Aborted(_)));
        let hands_over = changes.iter().any(|change| matches!(change, Change::Leased(_)));
        let is_patient = self.record.fixture.is_some() && are_all_bots(&self.record.info);
        let mut write =
            Write { changes, is_patient, ..Write::new(self.record.info.id, self.record.epoch) };
        let logged = match &mut self.post {
            Some(post) if !aborts => post.poll_commit(&self.record.info, &mut write)?,
            _ => false,
        };
        if !aborts {
            write.changes.extend(self.clock_changes());
        }
        let kept = u64::from(self.matches.ops.config.matches.log_entries_kept);
        if let Some(snapshot) = write.snapshot.as_ref().filter(|_| kept > 0) {
            let upto = Seq(snapshot.seq.0.saturating_sub(kept));
            if upto.0 >= self.compacted.0 + kept / 8 {
                self.compacted = upto;
                write.changes.push(Change::Compacted { upto });
            }
        }
        if logged || !write.changes.is_empty() {
            self.pending_write = Some(PendingWrite {
                receipt: self.matches.committer.submit(write),
                reply,
                aborts,
                hands_over,
            });
        } else if let Some((answer, reply)) = reply {
            answer.give(Ok(reply));
        }
        Ok(())
    }

    /// Takes the store's verdict, which is `None` if the store has stopped.
    pub(super) fn finish_write(
        &mut self,
        verdict: Option<Result<Vec<Change>, WriteError>>,
    ) -> Result<(), RuleError> {
        let Some(PendingWrite { reply, aborts, hands_over, .. }) = self.pending_write.take() else {
            return Ok(());
        };
        let refusal = match verdict {
            Some(Ok(changes)) => return self.stored(changes, reply),
            Some(Err(WriteError::Refused(cause))) => {
                tracing::error!(id = %self.record.info.id, "the database refused a write: {cause}");
                let refusal = Reason::Internal.because("the database refused the request");
                self.post = None;
                self.unload();
                if aborts || hands_over {
                    self.lost = Some(Loss::Failed(refusal.clone()));
                } else if self.record.info.status == Status::Running || self.is_ready() {
                    self.abort_reason =
                        Some(AbortCause::Failed.because("the database refused its log"));
                }
                refusal
            }
            Some(Err(WriteError::Lost)) => {
                let why = "the database has lost commits; the match goes on from what it has kept";
                tracing::error!(id = %self.record.info.id, "{why}");
                self.lost = Some(Loss::Moved);
                moved()
            }
            Some(Err(WriteError::Fenced)) => {
                tracing::warn!(id = %self.record.info.id, "the match has another owner now");
                self.lost = Some(Loss::Moved);
                moved()
            }
            None => {
                self.lost = Some(Loss::Failed(unavailable(STOPPING)));
                unavailable(STOPPING)
            }
        };
        if let Some((answer, _)) = reply {
            answer.give(Err(refusal));
        }
        Ok(())
    }

    fn stored(
        &mut self,
        changes: Vec<Change>,
        reply: Option<(Responder, Reply)>,
    ) -> Result<(), RuleError> {
        let (match_id, mut changed) = (self.record.info.id, false);
        let (mut vacated, mut successor) = (None, None);
        let concerned = self.concerned_by(&changes);
        let only_passes_turn = changes.iter().all(|change| match change {
            Change::Clock(seat, new) => {
                let old = self.record.info.occupant(*seat).and_then(|it| it.clock);
                !new.awaited && !old.is_some_and(|old| old.awaited)
            }
            Change::Moved(_) => true,
            _ => false,
        });
        for change in changes {
            let is_open = self.record.info.open && self.record.info.status == Status::Running;
            let news = |seat, occupant| ServerMessage::Seat { match_id, seat, occupant };
            match &change {
                Change::Compacted { .. } | Change::Timed { .. } | Change::Transient => {}
                Change::InvitationClosed { .. } | Change::Answered(_) | Change::Moved(_) => {}
                // An update tells followers whose turn it is.
                Change::Clock(seat, new) => {
                    let old = self.record.info.occupant(*seat).and_then(|it| it.clock);
                    let undated = |clock| SeatClock { due_at_ms: None, ..clock };
                    changed |= undated(*new) != undated(old.unwrap_or_default());
                }
                Change::Leased(node) => successor = Some(*node),
                Change::Seated(new, _) if is_open => {
                    self.note_seat(news(new.seat, Some(Box::new(new.clone()))));
                }
                Change::Retired { seat, .. } if is_open => self.note_seat(news(*seat, None)),
                _ => changed = true,
            }
            if let Change::Unseated(seat) = change {
                vacated = Some(seat);
            }
            self.absorb(change);
        }
        if let Some(post) = &mut self.post {
            post.handle_committed(self.clock.now());
        }
        // Followers learn that a match is over only when they have its last entries, and of all
        // else before the entries that depend on it.
        let is_over = self.record.info.status.is_over();
        if changed && !is_over {
            self.describe();
        }
        let announced = self.announce(self.record.info.status == Status::Aborted);
        if is_over {
            self.describe();
        }
        if let Some(fixture) = self.record.fixture.as_ref().filter(|_| is_over) {
            self.matches.wake_director(&fixture.tournament);
        }
        if vacated.is_some() {
            self.drop_followers(|follower| follower.viewer.seat == vacated);
        }
        match only_passes_turn {
            true => self.matches.tell_turn_passed(match_id, concerned),
            false => self.matches.outdate_overviews(concerned),
        }
        self.answer_accepted();
        if let Some((answer, reply)) = reply {
            answer.give(Ok(reply));
        }
        if let Some(successor) = successor.filter(|_| !is_over) {
            self.matches.hand_to(successor, match_id);
            self.lost = Some(Loss::Moved);
        }
        announced
    }

    /// The people whose overviews these changes outdate.
    fn concerned_by(&self, changes: &[Change]) -> Vec<PlayerId> {
        let (info, mut concerned, mut concerns_all) = (&self.record.info, Vec::new(), false);
        let person = |it: &Occupant| (!it.player.kind.is_bot()).then_some(it.player.id);
        for change in changes {
            match change {
                Change::Answered(players) => concerned.extend(players),
                Change::Seated(new, _) => concerned.extend(person(new)),
                Change::Retired { seat, .. } => {
                    concerned.extend(info.occupant(*seat).and_then(person))
                }
                _ => {}
            }
            concerns_all |= match change {
                Change::Seated(..) | Change::Retired { .. } => !info.open,
                Change::Unseated(_) | Change::Clock(..) | Change::Started { .. } => true,
                Change::Finished { .. } | Change::Aborted(_) => true,
                _ => false,
            };
        }
        concerned.extend(info.seats.iter().take_while(|_| concerns_all).filter_map(person));
        concerned
    }

    pub(super) fn answer_accepted(&mut self) {
        let committed = self.post.as_ref().map_or(Seq(0), |post| post.committed());
        for (seq, answer) in self.accepted.extract_if(.., |(seq, _)| *seq <= committed) {
            self.matches.ops.metrics.commands.inc();
            answer.give(Ok(Reply::Accepted(seq)));
        }
    }

    /// Brings the description of the match past a change that is committed.
    fn absorb(&mut self, change: Change) {
        let info = &mut self.record.info;
        if matches!(change, Change::Finished { .. } | Change::Aborted(_)) {
            info.slowed = None;
        }
        match change {
            Change::Seated(occupant, _) => info.reseat(occupant.seat, Some(occupant)),
            Change::Unseated(seat) => info.reseat(seat, None),
            Change::Transient => self.record.transient = true,
            Change::Clock(seat, clock) => {
                let occupant = info.seats.iter_mut().filter(|occupant| occupant.seat == seat);
                occupant.for_each(|occupant| occupant.clock = clock.if_any());
            }
            Change::Retired { seat, .. } if info.open => info.reseat(seat, None),
            Change::Retired { seat, why } => {
                let occupant = info.seats.iter_mut().filter(|occupant| occupant.seat == seat);
                occupant.for_each(|occupant| occupant.retired = Some(why));
            }
            Change::Started { seed_hash, unrated } => {
                (info.status, info.seed_hash, info.unrated) =
                    (Status::Running, Some(seed_hash), unrated);
                tracing::debug!(id = %info.id, "a match started");
            }
            Change::Finished { results, played } => {
                (info.status, info.paused) = (Status::Finished, None);
                info.unrated =
                    (!played && !info.open).then_some(Unrated::NotPlayed).or(info.unrated);
                for occupant in &mut info.seats {
                    let Some(result) = results.iter().find(|it| it.seat == occupant.seat) else {
                        continue;
                    };
                    (occupant.score, occupant.rank) = (result.score, Some(result.rank));
                    if let Some([before, after]) = result.ratings {
                        (occupant.rating, occupant.new_rating) = (before, Some(after));
                    }
                }
                tracing::debug!(id = %info.id, "a match finished");
            }
            Change::Aborted(Abort { reason, .. }) => {
                tracing::info!(id = %info.id, "a match was aborted: {reason}");
                (info.status, info.paused, info.abort_reason) =
                    (Status::Aborted, None, Some(reason));
            }
            Change::Created(_)
            | Change::InvitationClosed { .. }
            | Change::Answered(_)
            | Change::Leased(_)
            | Change::Moved(_)
            | Change::Compacted { .. }
            | Change::Timed { .. } => {}
        }
    }
}
