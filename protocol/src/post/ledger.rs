//! The state that a log adds up to: the game's own, and who is due, out or done.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::Setup;
use crate::{Action, Body, Entry, Game, LoggedAction, RuleError, Seat, Seq, Standing, Tick};

/// A game and its bookkeeping after some entry. Live play and recovery both go through
/// [`absorb`](Self::absorb), so they cannot differ.
#[derive(Clone)]
pub(super) struct Ledger<G> {
    pub game: G,
    pub book: Book,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Book {
    pub last: Seq,
    pub tick: Tick,
    /// In order of seat.
    pub seats: Vec<SeatState>,
    pub next_seat: Seat,
    /// The last entry at which a turn began or ended.
    pub turns_changed: Seq,
    pub ended: bool,
    /// The number of the last action.
    #[serde(default)]
    pub actions: u64,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct SeatState {
    pub seat: Seat,
    /// The entry with which its running turn began.
    pub turn: Option<Seq>,
    /// Timeouts in a row.
    pub strikes: u32,
    pub retired_at: Option<Seq>,
    /// Whether it has neither moved nor steered so far.
    #[serde(default)]
    pub idle: bool,
}

impl Book {
    pub fn seat(&self, seat: Seat) -> Option<&SeatState> {
        self.index(seat).map(|index| &self.seats[index])
    }

    pub fn in_play(&self) -> usize {
        self.seats.iter().filter(|state| state.retired_at.is_none()).count()
    }

    /// The due seats, each with the entry at which its turn began.
    pub fn turns(&self) -> impl Iterator<Item = (Seat, Seq)> {
        self.seats.iter().filter_map(|state| Some((state.seat, state.turn?)))
    }

    /// Gives an action its number. A tick of 0 is that of a game that has none.
    pub fn number(&mut self, action: Action) -> LoggedAction {
        self.actions += 1;
        LoggedAction::new(self.actions, (self.tick.0 > 0).then_some(self.tick), action)
    }

    fn index(&self, seat: Seat) -> Option<usize> {
        self.seats.binary_search_by_key(&seat, |state| state.seat).ok()
    }

    pub fn seat_mut(&mut self, seat: Seat) -> Result<&mut SeatState, RuleError> {
        let index = self.index(seat).ok_or_else(|| RuleError::new(format!("no seat {seat}")))?;
        Ok(&mut self.seats[index])
    }

    fn add_seat(&mut self) {
        let seat = self.next_seat;
        self.seats.push(SeatState { seat, turn: None, strikes: 0, retired_at: None, idle: true });
        self.next_seat.0 += 1;
    }
}

impl<G: Game> Ledger<G> {
    /// Before the first entry.
    pub fn new(setup: &Setup<G::Options>) -> Result<Self, RuleError> {
        Ok(Self { game: G::new(&setup.options, setup.seats, &setup.seed)?, book: Book::default() })
    }

    /// Adds what seats did by the entry to `actions`.
    pub fn absorb(
        &mut self,
        entry: &Entry<G::Event>,
        actions: &mut Vec<LoggedAction>,
    ) -> Result<(), RuleError> {
        let book = &mut self.book;
        if entry.seq != book.last.next() || book.ended {
            let (seq, last) = (entry.seq, book.last);
            return Err(RuleError::new(format!("entry {seq} cannot follow entry {last}")));
        }
        if let Some(event) = entry.body.event() {
            if !matches!(entry.body, Body::Moved { timeout: true, .. }) {
                actions.extend(self.game.actions(event).into_iter().map(|it| book.number(it)));
            }
            self.game.apply(event)?;
        }
        book.last = entry.seq;
        match entry.body {
            Body::Started { seats, .. } => (0..seats).for_each(|_| book.add_seat()),
            Body::Joined(_) => book.add_seat(),
            Body::Moved { seat, timeout, .. } => {
                let state = book.seat_mut(seat)?;
                state.strikes = if timeout { state.strikes + 1 } else { 0 };
                state.idle &= timeout;
                if state.turn.take().is_some() {
                    book.turns_changed = entry.seq;
                }
            }
            Body::Retired { seat, .. } => book.seat_mut(seat)?.retired_at = Some(entry.seq),
            Body::Ended { .. } => book.ended = true,
            Body::Happened(_) => {}
        }
        self.update_turns();
        Ok(())
    }

    fn update_turns(&mut self) {
        let book = &mut self.book;
        let mut due = if book.ended { Vec::new() } else { self.game.due() };
        due.sort_unstable();
        for state in &mut book.seats {
            let is_due = due.binary_search(&state.seat).is_ok();
            if is_due != state.turn.is_some() {
                state.turn = is_due.then_some(book.last);
                book.turns_changed = book.last;
            }
        }
    }

    pub fn standings(&self) -> Vec<Standing> {
        // Smaller is better: in play before retired, then retiring later, then scoring more.
        let key = |state: &SeatState| {
            let retired_at = state.retired_at.filter(|_| !self.game.has_finished(state.seat));
            (retired_at.map(Reverse), Reverse(self.game.score(state.seat)))
        };
        let mut keys: Vec<_> = self.book.seats.iter().map(key).collect();
        keys.sort_unstable();
        let standing = |state: &SeatState| {
            let own = key(state);
            let ahead = keys.partition_point(|other| *other < own);
            Standing { seat: state.seat, score: own.1.0, rank: ahead as u32 + 1 }
        };
        self.book.seats.iter().map(standing).collect()
    }
}
