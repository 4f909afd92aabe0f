//! Turn clocks and ticks.

use std::time::Duration;

use super::{
    Post,
    ledger::{Book, Ledger},
};
use crate::{Body, Game, RuleError, Seq};

/// A ticking game saves its state this often, which bounds what a crash can rewind.
const CHECKPOINT: Duration = Duration::from_secs(1);
/// After a longer hitch a ticking game skips the lost time rather than racing through it.
const CATCH_UP: Duration = Duration::from_millis(250);

/// When the turn that began at entry `turn` runs out.
#[derive(Clone, Copy)]
pub(super) struct Deadline {
    pub turn: Seq,
    pub at: Duration,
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
            let Ledger { game, book } = &mut self.working;
            book.tick.0 += 1;
            let events = game.tick(book.tick);
            self.actions.extend(game.tick_actions().iter().map(|&action| book.number(action)));
            for event in events {
                self.append(Body::Happened(event))?;
            }
            self.settle()?;
        }
        Ok(skipped)
    }

    /// When the first turn clock runs out.
    pub fn turn_timeout(&self) -> Option<Duration> {
        self.running_clocks().map(|(_, at)| at).min().filter(|_| !self.working.book.ended)
    }

    /// Moves for each seat whose clock has run out.
    pub fn handle_turns(&mut self, now: Duration) -> Result<(), RuleError> {
        loop {
            let Some((seat, _)) = self.running_clocks().find(|&(_, at)| at <= now) else {
                return Ok(());
            };
            self.time_out(seat)?;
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
        self.deadlines.values_mut().for_each(|deadline| deadline.at += by);
    }

    /// Has the next commit save a ticking game, so that a new owner rewinds nothing.
    pub fn save_soon(&mut self) {
        if !self.unsaved_time.is_zero() {
            self.unsaved_time = CHECKPOINT;
        }
    }

    /// The announced turns that have not been answered since.
    fn running_clocks(&self) -> impl Iterator<Item = (crate::Seat, Duration)> {
        self.working.book.turns().filter_map(|(seat, turn)| {
            let deadline = self.deadlines.get(&seat).filter(|deadline| deadline.turn == turn)?;
            Some((seat, deadline.at))
        })
    }

    pub(super) fn start_clocks(&mut self, book: &Book, now: Duration) {
        self.deadlines.retain(|&seat, it| book.seat(seat).is_some_and(|s| s.turn == Some(it.turn)));
        for (seat, turn) in book.turns() {
            self.deadlines.entry(seat).or_insert(Deadline { turn, at: now + self.setup.turn });
        }
        self.next_tick = self.next_tick.or(self.tick_period.map(|period| now + period));
    }

    pub(super) fn checkpoint_is_due(&self) -> bool {
        self.unsaved_time >= CHECKPOINT
    }
}
