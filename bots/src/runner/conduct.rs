//! Counts a bot's lost turns and failures while it plays.

use std::sync::{
    OnceLock,
    atomic::{AtomicBool, AtomicU32, Ordering::Relaxed},
};

use crate::BotError;

/// How a bot has kept up with its match so far.
#[derive(Debug, Default)]
pub struct Conduct {
    has_played: AtomicBool,
    is_saving: AtomicBool,
    lost_turns: AtomicU32,
    first_failure: OnceLock<BotError>,
}

impl Conduct {
    /// The turns on which the server moved for it, or in real time the times that it failed.
    pub fn lost_turns(&self) -> u32 {
        self.lost_turns.load(Relaxed)
    }

    /// Why it has never given a move or an input, if it was asked for one and has not.
    pub fn never_played(&self) -> Option<&BotError> {
        self.first_failure.get().filter(|_| !self.has_played())
    }

    /// Whether it has been told of the end, and is still dealing with that.
    pub fn is_saving(&self) -> bool {
        self.is_saving.load(Relaxed)
    }

    pub(super) fn note_saving(&self, is_saving: bool) {
        self.is_saving.store(is_saving, Relaxed);
    }

    pub(super) fn has_played(&self) -> bool {
        self.has_played.load(Relaxed)
    }

    pub(super) fn note_play(&self) {
        self.has_played.store(true, Relaxed);
    }

    pub(super) fn note_lost_turn(&self) {
        self.lost_turns.fetch_add(1, Relaxed);
    }

    pub(super) fn note_failure(&self, failure: &BotError) {
        self.first_failure.get_or_init(|| failure.clone());
    }
}
