//! The task that owns one match. It carries requests to the post, the post's commits to the store,
//! and what is committed to the followers.

mod aborting;
mod announcing;
mod clock;
mod committing;
mod cpu_use;
mod followers;
mod house_bots;
mod loading;
mod ownership;
mod prepare;
pub(super) mod recovery;
mod regions;
mod seat_clocks;
mod seats;
mod watchers;

use std::{collections::VecDeque, future::pending, sync::Arc, time::Duration};

use bastide_protocol::{
    Payload, PlayerId, PostError, Proposal, Reason, Rejection, Reply, RuleError, Seat, Seq, Status,
};
use bastide_store::{self as store, Abort, AbortCause, NodeId, Record};
use tokio::{
    sync::watch,
    time::{Instant, sleep_until},
};

use self::{
    announcing::Backlog, clock::MatchClock, committing::PendingWrite, cpu_use::CpuUse,
    followers::Follower, loading::Loading, ownership::Loss, seat_clocks::SeatClocks,
    watchers::Watchers,
};
use super::{
    Matches,
    inbox::{INBOX, Inbox},
    request::{MatchAction, MatchRequest, SeatingAction, moved},
    responder::Responder,
    rules::post::AnyPost,
    waiting::fill_by_ms,
};
use crate::ops::{
    STOPPING,
    shares::{pool::Claim, threads::cpu_time},
    text, unavailable,
};

/// Requests are refused while this many wait for one match's commit.
const WAITING_REQUESTS: usize = 1024;

struct MatchActor {
    matches: Arc<Matches>,
    /// The lease under which it has the match.
    owner: NodeId,
    /// The match as it is committed.
    record: Record,
    /// Whether it was read from the store, and has not run since.
    is_resumed: bool,
    is_real_time: bool,
    loading: Loading,
    /// The only players who may sit, if the seats are kept for some.
    guests: Option<Vec<PlayerId>>,
    post: Option<Box<dyn AnyPost>>,
    clock: MatchClock,
    /// When it is given up, if it is still waiting then.
    expires: Duration,
    followers: Vec<Follower>,
    backlog: Backlog,
    /// The seats whose players were lately sent to another node, and when.
    sent_elsewhere: Vec<(Seat, Instant)>,
    watchers: Watchers,
    reports_at: Duration,
    cpu_use: CpuUse,
    /// The write that is with the store.
    pending_write: Option<PendingWrite>,
    /// Seating actions that wait for it.
    deferred: VecDeque<(SeatingAction, Responder)>,
    /// Proposals that are in the log, and are answered when it is committed that far.
    accepted: Vec<(Seq, Responder)>,
    offers: aborting::Offers,
    seat_clocks: SeatClocks,
    /// Why it is to be aborted at the next chance.
    abort_reason: Option<Abort>,
    /// Why this actor can do no more for it.
    lost: Option<Loss>,
    compacted: Seq,
}

impl MatchActor {
    fn new(
        matches: Arc<Matches>,
        owner: NodeId,
        record: Record,
        guests: Option<Vec<PlayerId>>,
    ) -> Self {
        let fill_by_ms = fill_by_ms(&matches.ops.config.matches, &record.info);
        Self {
            expires: Duration::from_millis(fill_by_ms.saturating_sub(store::now_ms())),
            seat_clocks: SeatClocks::new(&record.info),
            is_real_time: matches.games.rules(&record.info.game).is_ok_and(|it| it.is_real_time()),
            matches,
            owner,
            record,
            is_resumed: false,
            loading: Loading::default(),
            guests,
            post: None,
            clock: MatchClock::new(),
            followers: Vec::new(),
            backlog: Backlog::default(),
            sent_elsewhere: Vec::new(),
            watchers: Watchers::default(),
            reports_at: Duration::ZERO,
            cpu_use: CpuUse::new(),
            pending_write: None,
            deferred: VecDeque::new(),
            accepted: Vec::new(),
            offers: Default::default(),
            abort_reason: None,
            lost: None,
            compacted: Seq(0),
        }
    }

    /// Runs `step`, in which the game's code may fail or panic. That aborts this match alone.
    fn guarded(&mut self, step: impl FnOnce(&mut Self) -> Result<(), RuleError>) {
        let Err(cause) = prepare::attempt(|| step(self)) else { return };
        tracing::error!(id = %self.record.info.id, "the game failed: {cause}");
        self.post = None;
        self.abort_reason = Some(AbortCause::Failed.because("the game failed on the server"));
    }

    /// The threads for a real-time match as it is now. `None` for any other, which stays on the network's.
    fn threads(&self) -> Option<bool> {
        self.is_real_time.then_some(self.cpu_use.is_background || self.record.info.fast)
    }

    /// Runs it to its end, moving between threads as its cost changes.
    async fn live(mut self, mut inbox: Inbox, place: Option<Claim>) {
        self.plan_loading();
        let mut is_done = false;
        while !is_done {
            let Some(is_background) = self.threads() else {
                self.run(&mut inbox).await;
                break;
            };
            let shares = &self.matches.ops.shares;
            let threads = if is_background { &shares.background } else { &shares.ticking }.clone();
            let running = threads.spawn(async move { (self.run(&mut inbox).await, self, inbox) });
            let Ok(moved) = running.await else { return };
            (is_done, self, inbox) = moved;
        }
        drop(place);
        self.finish(inbox).await;
        self.unload();
    }

    /// Gives whether it is done, or else is to go on on other threads.
    async fn run(&mut self, inbox: &mut Inbox) -> bool {
        // These stay registered from one pass to the next, since all matches wait in the same lists.
        let news =
            |mut members: watch::Receiver<_>| async { members.changed().await.map(|()| members) };
        let standing = news(self.matches.cluster.members.subscribe());
        let stop = self.matches.ops.stop.clone().cancelled_owned();
        let timer = sleep_until(Instant::now());
        tokio::pin!(standing, stop, timer);
        let (mut stopping, wake, mut verdict_due) = (false, self.watchers.wake.clone(), None);
        let threads = self.threads();
        loop {
            let began = threads.map(|_| cpu_time());
            if self.check_ownership()
                && let Some(verdict) = verdict_due.take()
            {
                let was_waiting = self.record.info.status == Status::Waiting;
                self.guarded(|actor| actor.finish_write(verdict));
                if was_waiting && self.record.info.status == Status::Running {
                    // One of its players may have yet to come.
                    self.update_pause();
                }
            }
            while !stopping && self.can_advance() {
                self.guarded(Self::advance);
                if self.abort_reason.is_none() {
                    break;
                }
            }
            self.cpu_use.add_cpu(began.map(|began| cpu_time() - began).unwrap_or_default());
            let done = stopping || self.record.info.status.is_over();
            if self.lost.is_some()
                || (done && (self.pending_write.is_none() || verdict_due.is_some()))
            {
                return true;
            } else if threads.is_some()
                && verdict_due.is_none()
                && !stopping
                && self.threads() != threads
            {
                return false;
            }
            let (due, absences) = (self.due(), [self.offers.deadline, self.seat_clocks.deadline]);
            let alarm = self.next_alarm().and_then(|time| self.clock.when(time));
            let alarm = alarm
                .into_iter()
                .chain(due)
                .chain(absences.into_iter().flatten().filter(|_| self.pending_write.is_none()))
                .min();
            if let Some(alarm) = alarm.filter(|&alarm| alarm != timer.deadline()) {
                timer.as_mut().reset(alarm);
            }
            let works = !stopping && !self.is_handing_over();
            let receipt = async {
                match &mut self.pending_write {
                    Some(pending_write) if verdict_due.is_none() => {
                        (&mut pending_write.receipt).await
                    }
                    _ => pending().await,
                }
            };
            let prepared = async {
                match &mut self.loading.preparing {
                    Some((task, _)) => task.await.unwrap_or_else(|_| Err(unavailable(STOPPING))),
                    None => pending().await,
                }
            };
            let ticks = alarm.is_some() && works;
            let listens = ticks && self.record.info.fast;
            tokio::select! {
                biased;
                Ok(members) = &mut standing => standing.set(news(members)),
                receipt = receipt => verdict_due = Some(receipt.ok()),
                () = &mut stop, if !stopping => stopping = true,
                prepared = prepared, if works => self.guarded(|actor| actor.handle_prepared(prepared)),
                () = &mut timer, if ticks => match due.is_some_and(|due| due <= Instant::now()) {
                    true => self.handle_due(),
                    false => self.take_turn(inbox).await,
                },
                Some(request) = inbox.requests.recv(), if works => self.guarded(|actor| actor.handle(*request)),
                _ = wake.notified(), if listens => self.take_turn(inbox).await,
            }
        }
    }

    /// Gives the post the time, when the pool of threads has room for it. A match that is always due
    /// must still answer, and let others run.
    async fn take_turn(&mut self, inbox: &mut Inbox) {
        if self.record.info.paused.is_some() {
            return;
        }
        let (matches, threads) =
            (self.matches.clone(), self.threads().filter(|_| self.post.is_some()));
        let turn = if threads == Some(false) { matches.ops.load.turn().await } else { None };
        if matches.cluster.is_leased() && matches.cluster.own() == self.owner {
            if let Some(alarm) =
                self.next_alarm().filter(|_| threads.is_some() && !self.record.info.fast)
            {
                self.note_lag(alarm);
            }
            let began = threads.map(|_| (Instant::now(), cpu_time()));
            self.guarded(Self::handle_time);
            if let Some((time, cpu)) = began {
                self.cpu_use.add_cpu(cpu_time() - cpu);
                self.note_beat(time.elapsed());
            }
        }
        drop(turn);
        if self.next_alarm().is_some_and(|alarm| alarm <= self.clock.now()) {
            for request in (0..INBOX / 16).map_while(|_| inbox.requests.try_recv().ok()) {
                self.guarded(|actor| actor.handle(*request));
            }
            tokio::task::yield_now().await;
        }
    }

    /// Answers all who still wait.
    async fn finish(&mut self, mut inbox: Inbox) {
        inbox.close();
        let (match_id, is_over) = (self.record.info.id, self.record.info.status.is_over());
        let refusal = match self.lost.take() {
            Some(Loss::Moved) => {
                self.clients().for_each(|client| client.tell_moved(match_id));
                Some(moved())
            }
            Some(Loss::Failed(why)) => {
                self.clients().for_each(|client| client.dismiss(why.clone()));
                Some(why)
            }
            Some(Loss::Unplayable(why)) => {
                recovery::release(&self.matches, match_id, self.owner).await;
                Some(why)
            }
            None => (!is_over).then(|| unavailable(STOPPING)),
        };
        let last = refusal.clone().unwrap_or_else(over);
        let pending =
            self.pending_write.take().and_then(|pending_write| pending_write.reply).map(|it| it.0);
        let unanswered = self.accepted.drain(..).map(|it| it.1).chain(pending);
        unanswered.for_each(|answer| answer.give(Err(last.clone())));
        for request in std::mem::take(&mut self.loading.parked) {
            match &refusal {
                Some(refusal) => request.answer.give(Err(refusal.clone())),
                None => self.guarded(|actor| actor.handle(request)),
            }
        }
        let deferred = std::mem::take(&mut self.deferred).into_iter();
        if let Some(refusal) = refusal {
            deferred.for_each(|(_, answer)| answer.give(Err(refusal.clone())));
            return inbox.pass_on(Some(refusal).filter(|it| *it != moved())).await;
        }
        for (action, answer) in deferred {
            self.guarded(|actor| actor.reseat(action, answer));
        }
        while let Some(request) = inbox.requests.recv().await {
            self.guarded(|actor| actor.handle(*request));
        }
        self.clients().for_each(|client| client.release());
    }

    fn can_advance(&self) -> bool {
        self.pending_write.is_none() && self.lost.is_none() && !self.record.info.status.is_over()
    }

    fn next_alarm(&self) -> Option<Duration> {
        match (self.record.info.status, &self.post) {
            _ if self.abort_reason.is_some() => None,
            (Status::Running, Some(post)) => post.poll_timeout(),
            (Status::Waiting, None) if self.pending_write.is_none() => Some(self.expires),
            _ => None,
        }
    }

    fn handle_time(&mut self) -> Result<(), RuleError> {
        if self.record.info.status == Status::Waiting
            && self.post.is_none()
            && self.clock.now() >= self.expires
        {
            self.abort_reason =
                Some(AbortCause::Unfilled.because("its seats were not filled in time"));
        }
        self.run_post()
    }

    fn handle(&mut self, request: MatchRequest) -> Result<(), RuleError> {
        let Some(MatchRequest { action, answer }) = self.park(request) else { return Ok(()) };
        let busy = || unavailable("the match is waiting for its store");
        match action {
            MatchAction::Follow { client, who, follow } => {
                self.follow(client, who.as_deref(), follow, answer)?
            }
            MatchAction::Unfollow { client, seat } => self.unfollow(client, seat, answer),
            MatchAction::Watch(watcher) => answer.give(self.watch(watcher).map(|()| Reply::Done)),
            MatchAction::Regions(client) => answer.give(self.regions(client)),
            MatchAction::Forget(player) => {
                self.forget(player);
                answer.give(Ok(Reply::Done));
            }
            MatchAction::Speak { player, hearers } => self.speak(player, hearers, answer)?,
            _ if self.accepted.len() + self.deferred.len() >= WAITING_REQUESTS => {
                answer.give(Err(busy()))
            }
            MatchAction::Propose { player, proposal } => match self.propose(player, proposal) {
                Ok(seq) => {
                    self.accepted.push((seq, answer));
                    self.answer_accepted();
                }
                Err(PostError::Rejected(rejection)) => answer.give(Err(rejection)),
                Err(PostError::Fault(fault)) => return Err(fault),
            },
            MatchAction::Seating(action) if self.record.info.status.is_over() => {
                self.reseat(action, answer)?
            }
            MatchAction::Seating(action) => self.deferred.push_back((action, answer)),
        }
        Ok(())
    }

    fn propose(&mut self, player: PlayerId, proposal: Proposal<Payload>) -> Result<Seq, PostError> {
        self.held(Some(player), proposal.seat)?;
        proposal.reasons.as_deref().map_or(Ok(()), text::reasons)?;
        self.note_arrival(proposal.seat);
        match (self.record.info.status, &mut self.post) {
            (Status::Waiting, _) => {
                Err(Reason::NotRunning.because("the match has not started").into())
            }
            // A finished match still knows its last proposals, should one be repeated.
            (Status::Running | Status::Finished, Some(post)) => {
                post.propose(proposal, self.clock.now())
            }
            _ => Err(over().into()),
        }
    }
}

fn over() -> Rejection {
    Reason::NotRunning.because("the match is over")
}
