//! Clocks for each turn and for the whole game, and ticks.

use std::{sync::Arc, time::Duration};

use super::{
    Post,
    ledger::{Book, Ledger, SeatState},
};
use crate::{Body, Game, Retirement, RuleError, Seat, Seq};

/// A ticking game saves its state this often, which bounds what a crash can rewind.
const CHECKPOINT: Duration = Duration::from_secs(1);
/// After a longer hitch a ticking game skips the lost time rather than racing through it.
const CATCH_UP: Duration = Duration::from_millis(250);

/// When the turn that began at entry `turn` runs out.
#[derive(Clone, Copy)]
pub(super) struct Deadline {
    pub turn: Seq,
    at: Duration,
    /// When the seat's time for the whole game runs out, until the turn has been charged to that.
    spent_at: Option<Duration>,
}

impl Deadline {
    pub fn end(&self) -> Duration {
        self.at.min(self.spent_at.unwrap_or(Duration::MAX))
    }
}

/// How a seat stands with its time after the last entry, committed or not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SeatTime {
    /// Which.
    pub seat: Seat,
    /// The entry with which its running turn began, and the time that is left for that turn.
    pub turn: Option<(Seq, Duration)>,
    /// What its game clock had before that turn.
    pub time_left: Option<Duration>,
    /// Its timeouts in a row.
    pub missed_turns: u32,
}

impl<G: Game> Post<G> {
    /// When [`handle_time`](Self::handle_time) next has something to do.
    pub fn poll_timeout(&self) -> Option<Duration> {
        self.turn_timeout().into_iter().chain(self.next_tick()).min()
    }

    /// Runs the ticks that are due, and moves for each seat whose clock has run out.
    pub fn handle_time(&mut self, now: Duration) -> Result<(), RuleError> {
        while self.next_tick().is_some_and(|at| at <= now) {
            self.run_ticks(1, now)?;
        }
        self.handle_turns(now)
    }

    /// Whether its game changes between entries.
    pub fn ticks(&self) -> bool {
        self.tick_period.is_some()
    }

    /// The time that its ticks so far stand for.
    pub fn played(&self) -> Duration {
        self.tick_period.unwrap_or_default().mul_f64(self.working.book.tick.0 as f64)
    }

    /// Runs a copy of the match, whose seats are all ready, for a tick whenever `goes_on` says so. The
    /// caller can thus measure what the match will cost. Gives the time that those ticks stand for.
    pub fn rehearse(&self, mut goes_on: impl FnMut() -> bool) -> Result<Duration, RuleError> {
        let mut copy = self.clone();
        copy.next_tick = Some(Duration::ZERO);
        for (seat, _) in self.working.book.turns() {
            if copy.working.book.seat(seat).is_some_and(|state| state.turn.is_some()) {
                copy.move_for(seat)?;
                copy.settle()?;
            }
        }
        while copy.next_tick().is_some() && goes_on() {
            copy.run_ticks(1, Duration::ZERO)?;
        }
        Ok(copy.played() - self.played())
    }

    /// When the next tick is due, if the match ticks and is running.
    pub fn next_tick(&self) -> Option<Duration> {
        self.next_tick.filter(|_| !self.working.book.ended)
    }

    /// Moves the next tick, for a caller that paces the ticks itself.
    pub fn set_next_tick(&mut self, at: Duration) {
        self.next_tick = Some(at);
    }

    /// Runs `count` ticks, due or not, or fewer if the match ends. Gives the time that it skipped.
    pub fn run_ticks(&mut self, count: u32, now: Duration) -> Result<Duration, RuleError> {
        let mut skipped = Duration::ZERO;
        for _ in 0..count {
            let (Some(at), Some(period)) = (self.next_tick(), self.tick_period) else { break };
            let lost = now.saturating_sub(CATCH_UP).saturating_sub(at);
            skipped += lost;
            self.next_tick = Some(at + lost + period);
            self.unsaved_time += period;
            let Ledger { game, book } = Arc::make_mut(&mut self.working);
            book.tick.0 += 1;
            let events = game.tick(book.tick);
            self.actions.extend(game.tick_actions().iter().map(|&action| book.number(action)));
            self.needs_save |= !events.is_empty();
            for event in events {
                self.append(Body::Happened(event))?;
            }
            self.settle()?;
        }
        Ok(skipped)
    }

    /// When the first turn clock runs out.
    pub fn turn_timeout(&self) -> Option<Duration> {
        self.running_clocks().map(|(_, it)| it.end()).min().filter(|_| !self.working.book.ended)
    }

    /// Tells it the time, so that the next command is charged to its seat's game clock up to `now`.
    pub fn set_time(&mut self, now: Duration) {
        self.now = now;
    }

    /// To store with each commit, so that the game clocks outlast a crash.
    pub fn seat_times(&self, now: Duration) -> Vec<SeatTime> {
        let time = |&SeatState { seat, turn, strikes: missed_turns, .. }| {
            let left = |turn| {
                let running = self.deadlines.get(&seat).copied().filter(|it| it.turn == turn);
                running.unwrap_or(self.deadline(seat, turn, now)).end().saturating_sub(now)
            };
            let turn = turn.map(|turn| (turn, left(turn)));
            SeatTime { seat, turn, time_left: self.time_left(seat), missed_turns }
        };
        self.working.book.seats.iter().map(time).collect()
    }

    fn time_left(&self, seat: Seat) -> Option<Duration> {
        Some(*self.setup.time_left.get(&seat).unwrap_or(&self.setup.clock?.total))
    }

    fn deadline(&self, seat: Seat, turn: Seq, now: Duration) -> Deadline {
        let spent_at = self.time_left(seat).map(|left| now + left);
        Deadline { turn, at: now + self.setup.turn, spent_at }
    }

    /// Takes the turns that an entry has just ended off their seats' game clocks.
    pub(super) fn charge_clocks(&mut self, body: &Body<G::Event>) {
        let Some(clock) = self.setup.clock else { return };
        for (&seat, deadline) in &mut self.deadlines {
            let runs =
                self.working.book.seat(seat).is_some_and(|it| it.turn == Some(deadline.turn));
            let Some(spent_at) = deadline.spent_at.take_if(|_| !runs) else { continue };
            let left = self.setup.time_left.entry(seat).or_insert(clock.total);
            // A delay, such as the grace after a restart, is no gain.
            *left = spent_at.saturating_sub(self.now).min(*left);
            if matches!(*body, Body::Moved { seat: mover, timeout: false, .. } if mover == seat) {
                *left += clock.increment;
            }
        }
    }

    /// Moves for each seat whose turn has run out, and takes out each whose game clock has.
    pub fn handle_turns(&mut self, now: Duration) -> Result<(), RuleError> {
        self.now = now;
        loop {
            let Some((seat, deadline)) = self.running_clocks().find(|it| it.1.end() <= now) else {
                return Ok(());
            };
            match deadline.spent_at.is_some_and(|spent_at| spent_at <= now) {
                true => drop(self.take_out(seat, Retirement::Forfeited)?),
                false => self.time_out(seat)?,
            }
            self.settle()?;
        }
    }

    /// Puts every clock, and the next tick, back by time that is no player's fault.
    pub fn delay(&mut self, by: Duration) {
        self.delay_turns(by);
        self.next_tick = self.next_tick.map(|at| at + by);
    }

    /// Puts the clocks back, and lets the ticks go on.
    pub fn delay_turns(&mut self, by: Duration) {
        for deadline in self.deadlines.values_mut() {
            deadline.at += by;
            deadline.spent_at = deadline.spent_at.map(|at| at + by);
        }
    }

    /// Has the next commit save a ticking game, so that a new owner rewinds nothing.
    pub fn save_soon(&mut self) {
        if !self.unsaved_time.is_zero() {
            self.unsaved_time = CHECKPOINT;
        }
    }

    /// The announced turns that have not been answered since.
    fn running_clocks(&self) -> impl Iterator<Item = (Seat, Deadline)> {
        self.working.book.turns().filter_map(|(seat, turn)| {
            let deadline = self.deadlines.get(&seat).filter(|deadline| deadline.turn == turn)?;
            Some((seat, *deadline))
        })
    }

    pub(super) fn start_clocks(&mut self, book: &Book, now: Duration) {
        self.deadlines.retain(|&seat, it| book.seat(seat).is_some_and(|s| s.turn == Some(it.turn)));
        for (seat, turn) in book.turns() {
            let deadline = self.deadline(seat, turn, now);
            self.deadlines.entry(seat).or_insert(deadline);
        }
        self.next_tick = self.next_tick.or(self.tick_period.map(|period| now + period));
    }

    pub(super) fn checkpoint_is_due(&self) -> bool {
        self.unsaved_time >= CHECKPOINT
    }
}
