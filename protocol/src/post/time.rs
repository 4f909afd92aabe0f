//! Turn clocks and ticks.

use std::time::Duration;

use super::{Post, ledger::Book};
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
        let running = self.running_clocks().map(|(_, at)| at);
        running.chain(self.next_tick).min().filter(|_| !self.working.book.ended)
    }

    /// Runs the ticks that are due, and moves for each seat whose clock has run out.
    pub fn handle_time(&mut self, now: Duration) -> Result<(), RuleError> {
        while let (Some(at), Some(period)) = (self.next_tick, self.tick_period)
            && at <= now
            && !self.working.book.ended
        {
            self.next_tick = Some(at.max(now.saturating_sub(CATCH_UP)) + period);
            self.unsaved_time += period;
            self.working.book.tick.0 += 1;
            for event in self.working.game.tick(self.working.book.tick) {
                self.append(Body::Happened(event))?;
            }
            self.settle()?;
        }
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
        self.deadlines.values_mut().for_each(|deadline| deadline.at += by);
        self.next_tick = self.next_tick.map(|at| at + by);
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
