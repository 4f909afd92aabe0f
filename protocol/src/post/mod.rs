//! The command post: one match's ordered log, and the only way in which its state changes.

mod announce;
mod durable;
mod history;
mod ledger;
mod provisional;
mod time;

use std::{collections::BTreeMap, sync::Arc, time::Duration};

pub use announce::Viewer;
use durable::Remembered;
pub use durable::{Commit, Logged, Snapshot};
use history::{History, Kept};
use ledger::Ledger;
use time::Deadline;
pub use time::SeatTime;

use crate::{
    Audience, Body, Entry, Epoch, Game, GameClock, LoggedAction, MatchId, Proposal, Reason,
    Rejection, Retirement, RuleError, Seat, Seating, Seed, Seq, limits,
};

/// More entries than this in answer to one step mean that a game's chance never ends.
const STEPS: usize = 100_000;
/// Proposals are refused while this many entries wait for the store.
const UNCOMMITTED_ENTRIES: usize = 4096;
/// A game of turns that can save its state does so after this many entries.
const ENTRIES_PER_SNAPSHOT: u64 = limits::CATCH_UP_ENTRIES as u64 / 2;
/// The use of services is stored once in so many ticks, and at the end.
const TICKS_PER_USAGE: u64 = 600;

/// What a match is set up with. `O` is the game's options.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Setup<O> {
    /// The match.
    pub match_id: MatchId,
    /// The epoch of this post's owner.
    pub epoch: Epoch,
    /// The game's options.
    pub options: O,
    /// The number of seats at the start.
    pub seats: u32,
    /// The source of all chance.
    pub seed: Seed,
    /// The time for each turn.
    pub turn: Duration,
    /// The timeouts in a row that forfeit a seat.
    pub forfeit_after: u32,
    /// The time for the whole game. A seat forfeits when its own is spent.
    pub clock: Option<GameClock>,
    /// What is left of that to the seats that have used any, as [`Post::seat_times`] last gave it.
    pub time_left: BTreeMap<Seat, Duration>,
}

impl<O> Setup<O> {
    /// A first epoch, with a minute a turn and a forfeit at the third timeout.
    pub fn new(match_id: MatchId, options: O, seats: u32, seed: Seed) -> Self {
        let (turn, clock, time_left) = (Duration::from_secs(60), None, BTreeMap::new());
        let epoch = Epoch(1);
        Self { match_id, epoch, options, seats, seed, turn, forfeit_after: 3, clock, time_left }
    }
}

/// Why the post did not do what was asked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PostError {
    /// The request was refused, and nothing changed.
    #[error(transparent)]
    Rejected(#[from] Rejection),
    /// The game contradicted itself. The post must not be used again.
    #[error("the rules failed: {0}")]
    Fault(#[from] RuleError),
}

/// The commit that is with the store, and the state after it.
type InFlight<G> = (Vec<Kept<<G as Game>::Event>>, Arc<Ledger<G>>);

/// The authority over one match, as a state machine with no socket, store or clock.
///
/// Feed it with [`propose`](Self::propose), [`admit`](Self::admit), [`retire`](Self::retire) and
/// [`handle_time`](Self::handle_time). Store what [`poll_commit`](Self::poll_commit) gives, call
/// [`handle_committed`](Self::handle_committed), and only then will [`announce`](Self::announce)
/// speak of it. `now` is the time since any fixed moment.
#[derive(Clone)]
pub struct Post<G: Game> {
    setup: Setup<G::Options>,
    seating: Seating,
    tick_period: Option<Duration>,
    /// The state after every entry, committed or not. It is copied only when it parts from the committed one.
    working: Arc<Ledger<G>>,
    /// Entries that no commit holds yet.
    pending: Vec<Logged<G::Event>>,
    /// Nor these.
    actions: Vec<LoggedAction>,
    steered: Vec<Seat>,
    in_flight: Option<InFlight<G>>,
    /// The state after the last committed entry.
    announced: Option<Arc<Ledger<G>>>,
    history: History<G::Event>,
    remembered: Remembered,
    snapshot_at: Seq,
    unsaved_time: Duration,
    /// Whether a pending entry of a ticking game would not follow from its last save.
    needs_save: bool,
    usage_period: u64,
    deadlines: BTreeMap<Seat, Deadline>,
    /// The latest time that it was told.
    now: Duration,
    next_tick: Option<Duration>,
}

impl<G: Game> Post<G> {
    /// The post of a new match, with its first entries ready to commit. A ticking game that could not
    /// be recovered after a crash is refused.
    pub fn start(setup: Setup<G::Options>) -> Result<Self, RuleError> {
        let mut post = Self::new(Ledger::new(&setup)?, setup)?;
        if post.tick_period.is_some() && post.working.game.save().is_none() {
            return Err(RuleError::new(format!("{} ticks, so it must implement `save`", G::NAME)));
        }
        let (seats, seed_hash) = (post.setup.seats, post.setup.seed.hash());
        post.append(Body::Started { seats, seed_hash })?;
        post.settle()?;
        Ok(post)
    }

    /// The post of a stored match. `entries` are consecutive, end the log, and begin at its start
    /// or no later than just after the snapshot. Every running turn starts afresh at `now`.
    pub fn recover(
        setup: Setup<G::Options>,
        snapshot: Option<&Snapshot>,
        entries: Vec<Logged<G::Event>>,
        now: Duration,
    ) -> Result<Self, RuleError> {
        let (working, remembered) = match snapshot {
            Some(snapshot) => snapshot.open(&setup.options, &setup.seed)?,
            None => (Ledger::new(&setup)?, Remembered::new()),
        };
        let snapshot_at = snapshot.map_or(Seq(0), |snapshot| snapshot.seq);
        let mut post = Self { remembered, snapshot_at, ..Self::new(working, setup)? };
        if snapshot.is_none() && post.tick_period.is_some() {
            return Err(RuleError::new("the match ticks, and has no saved state"));
        }
        let saved = post.snapshot_at;
        for logged in entries.iter().filter(|logged| logged.entry.seq > saved) {
            post.working_mut().absorb(&logged.entry, &mut Vec::new())?;
            post.remember(logged);
        }
        let last = post.working.book.last.0;
        let numbers = entries.iter().rev().map(|logged| logged.entry.seq.0);
        if last == 0 || !numbers.eq((1..=last).rev().take(entries.len())) {
            return Err(RuleError::new("the log has a gap"));
        }
        post.forget_leavers();
        post.in_flight = Some((entries.into_iter().map(Kept::from).collect(), post.to_announce()));
        post.handle_committed(now);
        Ok(post)
    }

    fn new(working: Ledger<G>, setup: Setup<G::Options>) -> Result<Self, RuleError> {
        Ok(Self {
            seating: G::seating(&setup.options)?,
            tick_period: G::tick_period(&setup.options),
            setup,
            working: working.into(),
            pending: Vec::new(),
            actions: Vec::new(),
            steered: Vec::new(),
            in_flight: None,
            announced: None,
            history: History::new(),
            remembered: Remembered::new(),
            snapshot_at: Seq(0),
            unsaved_time: Duration::ZERO,
            needs_save: false,
            usage_period: 0,
            deadlines: BTreeMap::new(),
            now: Duration::ZERO,
            next_tick: None,
        })
    }

    /// Checks a command and appends it. Gives its number, which for a repeat is the first one's.
    /// The proposer may be told once [`committed`](Self::committed) has reached it.
    pub fn propose(&mut self, proposal: Proposal<G::Command>) -> Result<Seq, PostError> {
        let Proposal { seat, id, turn, command, reasons } = proposal;
        let earlier = self.remembered.get(&seat).and_then(|ids| ids.iter().find(|e| e.0 == id));
        if let Some(&(_, seq)) = earlier {
            return Ok(seq);
        }
        // A turn that is not committed yet is one that nobody can have been told of.
        let running = self.in_play(seat)?.turn.filter(|&began| began <= self.committed());
        if running.is_none() && (self.tick_period.is_none() || command.is_none()) {
            return Err(Reason::OutOfTurn.because("it is not your turn").into());
        }
        if turn.is_some_and(|answered| Some(answered) != running) {
            return Err(Reason::OutOfTurn.because("that turn has passed").into());
        }
        self.has_room()?;
        let (index, seq) = (self.pending.len(), self.working.book.last.next());
        match command {
            Some(command) => {
                let decided = self.working.game.decide(seat, &command);
                let event = decided.map_err(|broken| Reason::Illegal.because(broken))?;
                self.append(Body::Moved { seat, timeout: false, event })?;
            }
            None => self.time_out(seat)?,
        }
        self.pending[index].proposal = Some(id);
        self.pending[index].reasons = reasons;
        self.remember_id(seat, id, seq);
        self.settle()?;
        Ok(seq)
    }

    /// Adds a seat to a running match with open seating. Gives it, and its entry's number.
    pub fn admit(&mut self) -> Result<(Seat, Seq), PostError> {
        self.running()?;
        if !self.seating.open || self.working.book.in_play() >= self.seating.max as usize {
            return Err(Reason::Taken.because("every seat is taken").into());
        }
        let seat = self.working.book.next_seat;
        let seq = self.append(Body::Joined(seat))?;
        if let Some(event) = self.working.game.admit(seat) {
            self.append(Body::Happened(event))?;
        }
        self.settle()?;
        Ok((seat, seq))
    }

    /// Takes a seat out of play at its player's wish, unless it [has finished](Game::has_finished).
    /// Gives the number of the entry that settles that.
    pub fn retire(&mut self, seat: Seat) -> Result<Seq, PostError> {
        self.in_play(seat)?;
        if self.working.game.has_finished(seat) {
            return Ok(self.working.book.last);
        }
        let seq = self.take_out(seat, Retirement::Resigned)?;
        self.settle()?;
        Ok(seq)
    }

    /// Ends a match that has been empty for its [idle limit](Game::idle_limit).
    pub fn close(&mut self) -> Result<(), RuleError> {
        let Some(event) = self.working.game.close().filter(|_| !self.working.book.ended) else {
            return Ok(());
        };
        self.append(Body::Happened(event))?;
        self.settle()
    }

    /// Notes that a seat says something, and gives who hears it.
    pub fn speak(&mut self, seat: Seat) -> Result<Audience, PostError> {
        let event = self.in_play(seat).ok().and_then(|_| self.working.game.speak(seat));
        let Some(event) = event else { return Ok(Audience::Everyone) };
        self.has_room()?;
        let audience = G::audience(&event);
        self.append(Body::Happened(event))?;
        self.settle()?;
        Ok(audience)
    }

    /// Whether every seat has made a move of its own, or has steered.
    pub fn all_have_played(&self) -> bool {
        self.working.book.seats.iter().all(|state| !state.idle)
    }

    /// Whether the number by which `seat` is ranked [is a score](Game::has_score).
    pub fn has_score(&self, seat: Seat) -> bool {
        self.working.game.has_score(seat)
    }

    /// What to store next. `None` if nothing waits, or if the last commit is not confirmed yet.
    pub fn poll_commit(&mut self) -> Option<Commit<G::Event>> {
        if self.in_flight.is_some() || (self.pending.is_empty() && !self.checkpoint_is_due()) {
            return None;
        }
        let unsaved = self.working.book.last.0 - self.snapshot_at.0;
        let saves = unsaved >= ENTRIES_PER_SNAPSHOT
            || (self.tick_period.is_some() && (self.needs_save || self.checkpoint_is_due()));
        let snapshot = saves.then(|| Snapshot::of(&self.working, &self.remembered)).flatten();
        if let Some(snapshot) = &snapshot {
            self.snapshot_at = snapshot.seq;
        }
        if saves {
            (self.unsaved_time, self.needs_save) = (Duration::ZERO, false);
        }
        let entries = std::mem::take(&mut self.pending);
        let kept = entries.iter().map(|it| Kept::new(it.entry.body.clone(), &it.audience));
        self.in_flight = Some((kept.collect(), self.to_announce()));
        let Ledger { game, book } = &*self.working;
        let period = book.tick.0 / TICKS_PER_USAGE;
        let is_due = std::mem::replace(&mut self.usage_period, period) != period || book.ended;
        let usage = if is_due { game.usage() } else { Vec::new() };
        let (actions, steered) =
            (std::mem::take(&mut self.actions), std::mem::take(&mut self.steered));
        Some(Commit { entries, snapshot, actions, steered, usage })
    }

    /// Confirms the last commit. Its entries can now be announced, and new turns' clocks start.
    pub fn handle_committed(&mut self, now: Duration) {
        let Some((entries, ledger)) = self.in_flight.take() else { return };
        self.history.extend(entries, ledger.book.last);
        self.start_clocks(&ledger.book, now);
        self.announced = Some(ledger);
    }

    fn working_mut(&mut self) -> &mut Ledger<G> {
        Arc::make_mut(&mut self.working)
    }

    /// The working state as followers are to see it once it is committed.
    fn to_announce(&self) -> Arc<Ledger<G>> {
        let Ledger { game, book } = &*self.working;
        match self.tick_period {
            Some(_) => Ledger { game: game.clone_for_views(), book: book.clone() }.into(),
            None => self.working.clone(),
        }
    }

    fn has_room(&self) -> Result<(), Rejection> {
        if self.pending.len() >= UNCOMMITTED_ENTRIES {
            let rejection = Reason::Unavailable.because("the match is waiting for its store");
            return Err(rejection.retry_after(Duration::from_secs(1)));
        }
        Ok(())
    }

    fn running(&self) -> Result<(), Rejection> {
        if self.working.book.ended {
            return Err(Reason::NotRunning.because("the match is over"));
        }
        Ok(())
    }

    fn in_play(&self, seat: Seat) -> Result<&ledger::SeatState, Rejection> {
        self.running()?;
        let state = self.working.book.seat(seat).filter(|state| state.retired_at.is_none());
        state.ok_or_else(|| Reason::NotSeated.because(format_args!("seat {seat} is not in play")))
    }

    fn append(&mut self, body: Body<G::Event>) -> Result<Seq, RuleError> {
        let audience = body.event().map_or(Audience::Everyone, G::audience);
        let entry = Entry { seq: self.working.book.last.next(), body };
        Arc::make_mut(&mut self.working).absorb(&entry, &mut self.actions)?;
        self.needs_save |= match &entry.body {
            Body::Joined(_) | Body::Retired { .. } => !self.seating.open,
            body => body.event().is_none_or(G::needs_save),
        };
        self.charge_clocks(&entry.body);
        self.pending.push(Logged::new(entry, audience));
        Ok(self.working.book.last)
    }

    fn remember(&mut self, logged: &Logged<G::Event>) {
        if let (Some(id), Body::Moved { seat, .. }) = (logged.proposal, &logged.entry.body) {
            self.remember_id(*seat, id, logged.entry.seq);
        }
    }

    fn remember_id(&mut self, seat: Seat, id: u64, seq: Seq) {
        let ids = self.remembered.entry(seat).or_default();
        ids.truncate(limits::REMEMBERED_PROPOSALS - 1);
        ids.push_front((id, seq));
    }

    /// Plays the game's fallback for a due seat.
    fn move_for(&mut self, seat: Seat) -> Result<Seq, RuleError> {
        let game = &self.working.game;
        let missing = || RuleError::new(format!("seat {seat} is due but has no fallback"));
        let event = game.decide(seat, &game.fallback(seat).ok_or_else(missing)?)?;
        self.append(Body::Moved { seat, timeout: true, event })
    }

    fn time_out(&mut self, seat: Seat) -> Result<(), RuleError> {
        self.move_for(seat)?;
        let strikes = self.working.book.seat(seat).map_or(0, |state| state.strikes);
        if strikes >= self.setup.forfeit_after {
            self.take_out(seat, Retirement::Forfeited)?;
        }
        Ok(())
    }

    fn take_out(&mut self, seat: Seat, why: Retirement) -> Result<Seq, RuleError> {
        let seq = self.append(Body::Retired { seat, why })?;
        if let Some(event) = self.working.game.retire(seat) {
            self.append(Body::Happened(event))?;
        }
        Ok(seq)
    }

    /// Appends all that follows by itself, until a seat in play is due or the match has ended.
    fn settle(&mut self) -> Result<(), RuleError> {
        for _ in 0..STEPS {
            let Ledger { game, book } = &*self.working;
            let contested = book.in_play() >= book.seats.len().clamp(1, 2);
            let absent = book.seats.iter().find(|it| it.retired_at.is_some() && it.turn.is_some());
            if let Some(event) = game.chance() {
                self.append(Body::Happened(event))?;
            } else if game.is_over() || !(contested || self.seating.open) {
                let (standings, seed) = (self.working.standings(), self.setup.seed.reveal());
                return self.append(Body::Ended { standings, seed }).map(drop);
            } else if let Some(state) = absent {
                self.move_for(state.seat)?;
            } else {
                self.forget_leavers();
                return Ok(());
            }
        }
        Err(RuleError::new(format!("{STEPS} events in a row needed no player")))
    }

    /// An open match may run for ever, so it keeps nothing of those who have gone.
    fn forget_leavers(&mut self) {
        if self.seating.open {
            let book = &mut Arc::make_mut(&mut self.working).book;
            book.seats.retain(|state| state.retired_at.is_none());
            self.remembered.retain(|&seat, _| book.seat(seat).is_some());
        }
    }
}
