//! The task that owns one match. It carries orders to the post, the post's commits to the store,
//! and what is committed to the followers.

mod clock;
mod followers;
mod load;
mod order;
mod proxy;
mod regions;
mod registry;
mod seats;
mod storing;
mod tenure;
mod watchers;

use std::{
    collections::{HashMap, VecDeque},
    future::pending,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
    time::Duration,
};

use bastide_protocol::{
    Payload, PlayerId, PostError, Proposal, Reason, Rejection, Reply, RuleError, Seq, Snapshot,
    Status,
};
use clock::MatchClock;
use followers::Follower;
pub(crate) use order::{Action, Order, SeatingAction, admits, belongs, no_such_match, players};
use registry::Inbox;
pub(crate) use registry::{Allowance, Hosts, Origin};
pub(crate) use seats::ABORTED_BY_ADMIN;
use storing::Flight;
use tenure::{Loss, moved};
use tokio::time::{Instant, sleep_until};
pub(crate) use watchers::Watcher;
use watchers::Watchers;

use crate::{
    cluster::NodeId,
    load::Effort,
    node::{Node, STOPPING, unavailable},
    peer::Answer,
    rules::{AnyPost, Furnished},
    store::{self, Record, StoredEntry},
    text,
};

/// Requests are refused while this many wait for one match's commit.
const WAITING_REQUESTS: usize = 1024;

struct Host {
    node: Arc<Node>,
    /// The lease under which it has the match.
    owner: NodeId,
    /// The match as it is committed.
    record: Record,
    options: Furnished,
    /// The only players who may sit, if the seats are kept for some.
    guests: Option<Vec<PlayerId>>,
    post: Option<Box<dyn AnyPost>>,
    clock: MatchClock,
    /// When it is given up, if it is still waiting then.
    expires: Duration,
    followers: Vec<Follower>,
    watchers: Watchers,
    surveys_at: Duration,
    effort: Effort,
    /// The write that is with the store.
    flight: Option<Flight>,
    /// Seating actions that wait for it.
    deferred: VecDeque<(SeatingAction, Answer)>,
    /// Proposals that are in the log, and are answered when it is committed that far.
    accepted: Vec<(Seq, Answer)>,
    /// Until when each player's offer to abort it stands.
    abort_offers: HashMap<PlayerId, Duration>,
    /// Why it is to be aborted at the next chance.
    doom: Option<String>,
    /// Why this host can do no more for it.
    lost: Option<Loss>,
    compacted: Seq,
}

impl Host {
    fn new(
        node: Arc<Node>,
        owner: NodeId,
        record: Record,
        options: Furnished,
        guests: Option<Vec<PlayerId>>,
    ) -> Self {
        let settings = &node.config.matches;
        let age_ms = store::now_ms().saturating_sub(record.info.created_at_ms);
        let left_ms = u64::from(settings.waiting_ms).saturating_sub(age_ms);
        Self {
            expires: Duration::from_millis(left_ms),
            node,
            owner,
            record,
            options,
            guests,
            post: None,
            clock: MatchClock::new(),
            followers: Vec::new(),
            watchers: Watchers::default(),
            surveys_at: Duration::ZERO,
            effort: Effort::new(),
            flight: None,
            deferred: VecDeque::new(),
            accepted: Vec::new(),
            abort_offers: HashMap::new(),
            doom: None,
            lost: None,
            compacted: Seq(0),
        }
    }

    fn recover(
        &mut self,
        snapshot: Option<Snapshot>,
        entries: Vec<StoredEntry>,
    ) -> Result<(), RuleError> {
        let rules = self.node.rules(&self.record.info.game).map_err(RuleError::new)?;
        let mut post = rules.recover(
            &self.record,
            &self.options,
            snapshot.as_ref(),
            entries,
            self.clock.now(),
        )?;
        self.give_grace(&mut *post);
        self.set_post(post);
        Ok(())
    }

    /// Runs `step`, in which the game's code may fail or panic.
    fn attempt(
        &mut self,
        step: impl FnOnce(&mut Self) -> Result<(), RuleError>,
    ) -> Result<(), RuleError> {
        catch_unwind(AssertUnwindSafe(|| step(self))).unwrap_or_else(|panic| {
            let message = panic.downcast_ref::<String>().map(String::as_str);
            let message = message.or(panic.downcast_ref::<&str>().copied());
            Err(RuleError::new(message.map_or("a panic".into(), |it| format!("a panic: {it}"))))
        })
    }

    /// The same, and a failure dooms this match alone.
    fn guarded(&mut self, step: impl FnOnce(&mut Self) -> Result<(), RuleError>) {
        let Err(cause) = self.attempt(step) else { return };
        tracing::error!(id = %self.record.info.id, "the game failed: {cause}");
        self.post = None;
        self.doom = Some("the game failed on the server".into());
    }

    fn is_real_time(&self) -> bool {
        self.node.rules(&self.record.info.game).is_ok_and(|rules| rules.is_real_time())
    }

    /// Runs it to its end, on the threads for its kind of game.
    async fn live(self, inbox: Inbox, allowance: Option<Allowance>) {
        if self.is_real_time() {
            let ticking = self.node.ticking.clone();
            let _ = ticking.spawn(self.run(inbox, allowance)).await;
        } else {
            self.run(inbox, allowance).await;
        }
    }

    async fn run(mut self, mut inbox: Inbox, allowance: Option<Allowance>) {
        let mut standing = self.node.cluster.roll.subscribe();
        let stop = self.node.stop.clone().cancelled_owned();
        let timer = sleep_until(Instant::now());
        tokio::pin!(stop, timer);
        let (mut stopping, bell, mut landed) = (false, self.watchers.bell.clone(), None);
        loop {
            if self.check_tenure()
                && let Some(verdict) = landed.take()
            {
                self.guarded(|host| host.land(verdict));
            }
            while !stopping && self.can_advance() {
                self.guarded(Self::advance);
                if self.doom.is_none() {
                    break;
                }
            }
            let done = stopping || self.record.info.status.is_over();
            if self.lost.is_some() || (done && (self.flight.is_none() || landed.is_some())) {
                break;
            }
            let alarm = self.next_alarm().and_then(|time| self.clock.when(time));
            if let Some(alarm) = alarm.filter(|&alarm| alarm != timer.deadline()) {
                timer.as_mut().reset(alarm);
            }
            let works = !stopping && !self.is_handing_over();
            let receipt = async {
                match &mut self.flight {
                    Some(flight) if landed.is_none() => (&mut flight.receipt).await,
                    _ => pending().await,
                }
            };
            let ticks = alarm.is_some() && works;
            let listens = ticks && self.record.info.fast;
            tokio::select! {
                biased;
                Ok(()) = standing.changed() => {}
                receipt = receipt => landed = Some(receipt.ok()),
                () = &mut timer, if ticks => self.take_turn().await,
                Some(order) = inbox.orders.recv(), if works => self.guarded(|host| host.handle(order)),
                () = &mut stop, if !stopping => stopping = true,
                () = bell.notified(), if listens => self.take_turn().await,
            }
        }
        drop(allowance);
        self.node.regions.latest.remove(&self.record.info.id);
        self.node.load.times.remove(&self.record.info.id);
        self.wind_up(inbox).await;
    }

    /// Gives the post the time, when the pool of threads has room for it.
    async fn take_turn(&mut self) {
        let node = self.node.clone();
        let is_paced = self.is_real_time() && !self.record.info.fast;
        let _turn = if is_paced { node.load.turn().await } else { None };
        if node.cluster.is_leased() && node.cluster.own() == self.owner {
            let began = Instant::now();
            self.guarded(Self::handle_time);
            if is_paced {
                node.note_effort(&mut self.effort, &self.record.info, began.elapsed());
            }
        }
    }

    /// Answers all who still wait.
    async fn wind_up(&mut self, mut inbox: Inbox) {
        inbox.close();
        let (match_id, is_over) = (self.record.info.id, self.record.info.status.is_over());
        let refusal = match self.lost.take() {
            Some(Loss::Moved) => {
                self.peers().for_each(|peer| peer.tell_moved(match_id));
                Some(moved())
            }
            Some(Loss::Failed(why)) => {
                self.peers().for_each(|peer| peer.dismiss(why.clone()));
                Some(why)
            }
            None => (!is_over).then(|| unavailable(STOPPING)),
        };
        let last = refusal.clone().unwrap_or_else(over);
        let flying = self.flight.take().and_then(|flight| flight.reply).map(|it| it.0);
        let unanswered = self.accepted.drain(..).map(|it| it.1).chain(flying);
        unanswered.for_each(|answer| answer.give(Err(last.clone())));
        let deferred = std::mem::take(&mut self.deferred).into_iter();
        if let Some(refusal) = refusal {
            deferred.for_each(|(_, answer)| answer.give(Err(refusal.clone())));
            return inbox.pass_on(Some(refusal).filter(|it| *it != moved())).await;
        }
        for (action, answer) in deferred {
            self.guarded(|host| host.reseat(action, answer));
        }
        while let Some(order) = inbox.orders.recv().await {
            self.guarded(|host| host.handle(order));
        }
        self.peers().for_each(|peer| peer.release());
    }

    fn can_advance(&self) -> bool {
        self.flight.is_none() && self.lost.is_none() && !self.record.info.status.is_over()
    }

    fn next_alarm(&self) -> Option<Duration> {
        match (self.record.info.status, &self.post) {
            _ if self.doom.is_some() => None,
            (Status::Running, Some(post)) => post.poll_timeout(),
            (Status::Waiting, None) if self.flight.is_none() => Some(self.expires),
            _ => None,
        }
    }

    fn handle_time(&mut self) -> Result<(), RuleError> {
        if self.post.is_none() && self.clock.now() >= self.expires {
            self.doom = Some("its seats were not filled in time".into());
        }
        self.run_post()
    }

    fn handle(&mut self, Order { action, answer }: Order) -> Result<(), RuleError> {
        let busy = || unavailable("the match is waiting for its store");
        match action {
            Action::Follow { peer, who, follow } => {
                self.follow(peer, who.as_deref(), follow, answer)?
            }
            Action::Unfollow { peer, seat } => self.unfollow(peer, seat, answer),
            Action::Watch(watcher) => answer.give(self.watch(watcher).map(|()| Reply::Done)),
            Action::Regions(peer) => answer.give(self.regions(peer)),
            Action::Forget(player) => {
                self.forget(player);
                answer.give(Ok(Reply::Done));
            }
            Action::Speak { player, hearers } => self.speak(player, hearers, answer)?,
            _ if self.accepted.len() + self.deferred.len() >= WAITING_REQUESTS => {
                answer.give(Err(busy()))
            }
            Action::Propose { player, proposal } => match self.propose(player, proposal) {
                Ok(seq) => {
                    self.accepted.push((seq, answer));
                    self.answer_accepted();
                }
                Err(PostError::Rejected(rejection)) => answer.give(Err(rejection)),
                Err(PostError::Fault(fault)) => return Err(fault),
            },
            Action::Seating(action) if self.record.info.status.is_over() => {
                self.reseat(action, answer)?
            }
            Action::Seating(action) => self.deferred.push_back((action, answer)),
        }
        Ok(())
    }

    fn propose(&mut self, player: PlayerId, proposal: Proposal<Payload>) -> Result<Seq, PostError> {
        self.held(Some(player), proposal.seat)?;
        proposal.reasons.as_deref().map_or(Ok(()), text::reasons)?;
        match (self.record.info.status, &mut self.post) {
            (Status::Waiting, _) => {
                Err(Reason::NotRunning.because("the match has not started").into())
            }
            // A finished match still knows its last proposals, should one be repeated.
            (Status::Running | Status::Finished, Some(post)) => post.propose(proposal),
            _ => Err(over().into()),
        }
    }
}

fn over() -> Rejection {
    Reason::NotRunning.because("the match is over")
}
