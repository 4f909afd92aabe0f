//! Counts a bot's lost turns, failures and thinking time while it plays.

use std::{
    sync::{
        OnceLock,
        atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use bastide_protocol::{MatchInfo, Seat};

use crate::BotError;

/// How a bot has kept up with its match so far.
#[derive(Debug, Default)]
pub struct Conduct {
    has_played: AtomicBool,
    is_saving: AtomicBool,
    lost_turns: AtomicU32,
    first_failure: OnceLock<BotError>,
    decisions: AtomicU32,
    thinking_ns: AtomicU64,
    pub(crate) label: OnceLock<String>,
}

impl Conduct {
    /// The turns on which the server moved for it, or in real time the times that it failed.
    pub fn lost_turns(&self) -> u32 {
        self.lost_turns.load(Relaxed)
    }

    /// How many moves or inputs it has been asked for, and the time that it took for all of them.
    pub fn thinking(&self) -> (u32, Duration) {
        (self.decisions.load(Relaxed), Duration::from_nanos(self.thinking_ns.load(Relaxed)))
    }

    /// Why it has never given a move or an input, if it was asked for one and has not.
    pub fn never_played(&self) -> Option<&BotError> {
        self.first_failure.get().filter(|_| !self.has_played())
    }

    /// Whether it has been told of the end, and is still dealing with that.
    pub fn is_saving(&self) -> bool {
        self.is_saving.load(Relaxed)
    }

    /// What warnings call it.
    pub(super) fn name<'a>(&'a self, info: &'a MatchInfo, seat: Seat) -> &'a str {
        let account = info.occupant(seat).map(|occupant| &occupant.player.name);
        self.label.get().or(account).map_or("", String::as_str)
    }

    pub(super) fn timed<T>(&self, decide: impl FnOnce() -> T) -> T {
        let began = Instant::now();
        let decision = decide();
        self.decisions.fetch_add(1, Relaxed);
        self.thinking_ns.fetch_add(began.elapsed().as_nanos() as u64, Relaxed);
        decision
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

    pub(crate) fn note_failure(&self, failure: &BotError) {
        self.first_failure.get_or_init(|| failure.clone());
    }
}
