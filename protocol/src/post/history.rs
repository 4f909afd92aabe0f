//! The latest committed entries, which bring a follower level without the store.

use std::collections::VecDeque;

use super::Logged;
use crate::{Audience, Body, Seat, Seq, limits};

/// It grows by at least so many entries at a time, and otherwise by a quarter.
const GROWTH: usize = 16;

/// An entry with no more than announcing needs, since a server keeps hundreds for each match.
#[derive(Clone)]
pub(super) struct Kept<E> {
    pub body: Body<E>,
    /// `None` for everyone.
    audience: Option<Box<Audience>>,
}

impl<E> Kept<E> {
    pub fn new(body: Body<E>, audience: &Audience) -> Self {
        let is_public = matches!(audience, Audience::Everyone);
        Self { body, audience: (!is_public).then(|| audience.clone().into()) }
    }

    pub fn is_for(&self, seat: Option<Seat>) -> bool {
        self.audience.as_ref().is_none_or(|audience| audience.includes(seat))
    }

    /// The seats that it is about, or for.
    pub fn concerns(&self) -> impl Iterator<Item = Seat> {
        let subject = match self.body {
            Body::Moved { seat, .. } | Body::Joined(seat) | Body::Retired { seat, .. } => {
                Some(seat)
            }
            _ => None,
        };
        let hearers = match self.audience.as_deref() {
            Some(Audience::Seats(seats)) => &seats[..],
            _ => &[],
        };
        hearers.iter().copied().chain(subject)
    }
}

impl<E> From<Logged<E>> for Kept<E> {
    fn from(logged: Logged<E>) -> Self {
        Self::new(logged.entry.body, &logged.audience)
    }
}

#[derive(Clone)]
pub(super) struct History<E> {
    entries: VecDeque<Kept<E>>,
    /// The number of the last.
    pub last: Seq,
}

impl<E> History<E> {
    pub fn new() -> Self {
        Self { entries: VecDeque::new(), last: Seq(0) }
    }

    /// Takes the entries that end with the number `last`.
    pub fn extend(&mut self, entries: Vec<Kept<E>>, last: Seq) {
        for entry in entries {
            let count = self.entries.len();
            if count == limits::CATCH_UP_ENTRIES {
                self.entries.pop_front();
            } else if count == self.entries.capacity() {
                self.entries.reserve_exact((count / 4).max(GROWTH));
            }
            self.entries.push_back(entry);
        }
        self.last = last;
    }

    /// The number before the oldest.
    pub fn base(&self) -> Seq {
        Seq(self.last.0 - self.entries.len() as u64)
    }

    /// Those after a number that is from [`base`](Self::base) to the last, each with its own.
    pub fn after(&self, after: Seq) -> impl Iterator<Item = (Seq, &Kept<E>)> {
        (after.0 + 1..).map(Seq).zip(self.entries.range((after.0 - self.base().0) as usize..))
    }
}
