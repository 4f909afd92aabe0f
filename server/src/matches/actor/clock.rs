//! A match's own time, which stands still while the store is away.

use std::time::Duration;

use tokio::time::Instant;

pub(super) struct MatchClock {
    /// Moved on by the length of each pause.
    zero: Instant,
    paused_at: Option<Instant>,
}

impl MatchClock {
    pub fn new() -> Self {
        Self { zero: Instant::now(), paused_at: None }
    }

    pub fn now(&self) -> Duration {
        self.paused_at.unwrap_or_else(Instant::now) - self.zero
    }

    pub fn set_paused(&mut self, paused: bool) {
        if paused {
            self.paused_at.get_or_insert_with(Instant::now);
        } else if let Some(since) = self.paused_at.take() {
            self.zero += since.elapsed();
        }
    }

    /// Gives up time that the match could not keep.
    pub fn fall_back(&mut self, by: Duration) {
        self.zero += by.min(self.now());
    }

    /// When it will be `time`, unless it is paused.
    pub fn when(&self, time: Duration) -> Option<Instant> {
        self.paused_at.is_none().then(|| self.zero + time)
    }
}
