//! Rows that wait in memory until the store has taken them.

use std::collections::VecDeque;

use parking_lot::Mutex;

/// While the database is away, rows beyond so many are lost.
const MOST_ROWS: usize = 200_000;
/// SQLite's one writer serves the matches between two commits of so many.
const ROWS_PER_COMMIT: usize = 250;

/// Many may add to it, and one task empties it.
pub(super) struct Backlog<T>(Mutex<VecDeque<T>>);

impl<T> Default for Backlog<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Clone> Backlog<T> {
    pub fn push(&self, row: T) {
        let mut rows = self.0.lock();
        if rows.len() < MOST_ROWS {
            rows.push_back(row);
        }
    }

    /// Those for the next commit, if there are any. They stay until they are [removed](Self::remove).
    pub fn oldest(&self) -> Option<Vec<T>> {
        let rows = Vec::from_iter(self.0.lock().iter().take(ROWS_PER_COMMIT).cloned());
        (!rows.is_empty()).then_some(rows)
    }

    pub fn remove(&self, count: usize) {
        self.0.lock().drain(..count);
    }
}
