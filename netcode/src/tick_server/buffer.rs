//! One seat's inputs, from their arrival to their beat.

use std::{collections::BTreeMap, time::Duration};

use crate::{Steering, datagram::Beats, tick_rate::TickRate};

/// The input that is in force.
struct Held<C> {
    meant_for: u64,
    /// The beat at which it took effect, which is later if it was late.
    since: u64,
    controls: C,
}

#[derive(Default)]
pub(super) struct InputBuffer<C> {
    waiting: BTreeMap<u64, C>,
    held: Option<Held<C>>,
    /// What the seat did in the last beat.
    pub applied: C,
    /// The lag of the watch that steers.
    pub lag: Duration,
    /// Whether the post knows that the seat has touched its controls.
    pub has_played: bool,
    /// The beats for which the watch that steers has sent an input.
    seen: Beats,
    /// Whether a fast match has stopped waiting for the seat.
    pub silent: bool,
    /// Whether a fast match has anything for the seat to steer.
    pub embodied: bool,
}

impl<C: Steering> InputBuffer<C> {
    /// Takes an input, and says whether it is the first for its beat.
    pub fn offer(&mut self, beat: u64, controls: C) -> bool {
        if self.held.as_ref().is_none_or(|held| beat > held.meant_for) {
            self.waiting.insert(beat, controls);
            self.silent = false;
        }
        self.seen.insert(beat)
    }

    /// Drops what an earlier watch has sent ahead.
    pub fn change_hands(&mut self) {
        self.waiting.clear();
        (self.seen, self.lag) = Default::default();
    }

    pub fn has(&self, beat: u64) -> bool {
        self.waiting.contains_key(&beat)
    }

    pub fn is_steered(&self) -> bool {
        self.seen.bits != 0
    }

    pub fn is_awaited(&self) -> bool {
        self.embodied && !self.silent
    }

    /// The beat that the input in force was meant for.
    pub fn reached(&self) -> Option<u64> {
        self.held.as_ref().map(|held| held.meant_for)
    }

    /// What the seat does in `beat`: its newest input that is not for a later one.
    pub fn take(&mut self, beat: u64, tick_rate: &TickRate) -> C {
        while let Some(first) = self.waiting.first_entry().filter(|first| *first.key() <= beat) {
            let (meant_for, controls) = first.remove_entry();
            self.held = Some(Held { meant_for, since: beat, controls });
        }
        let held = self.held.as_ref().filter(|held| tick_rate.holds(held.since, beat));
        held.map(|held| held.controls.clone()).unwrap_or_default()
    }
}
