//! The seats of an open city: who is away, and who must give up a seat.

use std::{cmp::Reverse, collections::BTreeMap};

use bastide_protocol::Seat;
use serde::{Deserialize, Serialize};

use crate::{Event, Sheet, scenario::Open, world::steps};

/// An absentee keeps a seat for so much of the city's time, unless the seat is needed.
const KEPT_S: f32 = 86_400.0;
/// Absentees make way, so that one seat in so many stays free.
const FREE_ONE_IN: usize = 10;

/// A seat of an open city.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Visitor {
    pub sheet: Sheet,
    /// The beats since anything was heard from it, or since it went away.
    pub silent: u64,
    /// Whether it steered in the last beat.
    #[serde(skip)]
    steers: bool,
}

impl Visitor {
    pub fn note_beat(&mut self, steers: bool) {
        (self.steers, self.silent) = (steers, if steers { 0 } else { self.silent + 1 });
    }

    /// The event by which it goes away or comes back, if it does. That must be applied before this is
    /// asked again.
    pub fn poll_absence(&mut self, seat: Seat, open: &Open) -> Option<Event> {
        if self.sheet.away {
            return self.steers.then_some(Event::Ready { seat });
        }
        (self.silent >= steps(open.absent_s)).then(|| {
            self.silent = 0;
            Event::Missed { seat }
        })
    }
}

/// The absentees whose clocks run, so that they lose their seats unless they answer: those who have
/// been away for too long, and in a city that is nearly full those who have been away longest.
pub(super) fn summoned(visitors: &BTreeMap<Seat, Visitor>, open: &Open) -> Vec<Seat> {
    let seats = open.seats as usize;
    let surplus = visitors.len().saturating_sub((seats - seats.div_ceil(FREE_ONE_IN)).max(1));
    let is_asked = |it: &Visitor| it.sheet.away && (surplus > 0 || it.silent >= steps(KEPT_S));
    let mut away: Vec<_> = visitors.iter().filter(|(_, it)| is_asked(it)).collect();
    away.sort_by_key(|(_, it)| Reverse(it.silent));
    let overdue = away.partition_point(|(_, it)| it.silent >= steps(KEPT_S));
    away.into_iter().take(surplus.max(overdue)).map(|(seat, _)| *seat).collect()
}
