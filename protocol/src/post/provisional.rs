//! What a tick server may see and touch: the working state, whose movement never waits for the store.

use super::Post;
use crate::{Game, Seat, Tick};

impl<G: Game> Post<G> {
    /// The last tick that has run, committed or not.
    pub fn tick(&self) -> Tick {
        self.working.book.tick
    }

    /// The game as it is now, committed or not.
    pub fn game(&self) -> &G {
        &self.working.game
    }

    /// For steering alone. All else changes through the log.
    pub fn game_mut(&mut self) -> &mut G {
        &mut self.working_mut().game
    }

    /// Notes that `seat` has touched its controls, and so has begun to play.
    pub fn note_steering(&mut self, seat: Seat) {
        self.steered.push(seat);
        self.working_mut().book.seat_mut(seat).into_iter().for_each(|state| state.idle = false);
    }

    /// The seats that have not left.
    pub fn seats_in_play(&self) -> impl Iterator<Item = Seat> {
        self.working.book.seats.iter().filter(|it| it.retired_at.is_none()).map(|it| it.seat)
    }
}
