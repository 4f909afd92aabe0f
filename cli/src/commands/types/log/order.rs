//! Puts one player's events in the order of their times.

use std::{cmp::Ordering, collections::HashSet};

use anyhow::{Result, bail};

use super::{dates::Kind, times::Times};

/// Times of day that lie further apart may be on either side of midnight.
const HALF_DAY_NS: i128 = 12 * 3600 * 1_000_000_000;

#[derive(Clone, Copy, PartialEq)]
pub struct Event {
    /// Its place in the columns of times.
    pub row: u32,
    /// Its match or session. They are numbered in the order of the file.
    pub session: u32,
    pub action: u32,
}

pub struct Order<'a> {
    /// Each decides where those before it tie.
    times: Vec<&'a Times>,
    headings: &'a [String],
    lines: &'a [u64],
    /// Whether the user named the columns, so that they need not agree.
    is_named: bool,
    /// Whether time may start again with each match.
    is_relative: bool,
}

impl<'a> Order<'a> {
    pub fn new(
        times: &'a [Times],
        headings: &'a [String],
        lines: &'a [u64],
        is_named: bool,
    ) -> Self {
        let mut times: Vec<_> = times.iter().collect();
        times.sort_by_key(|it| it.kind() == Some(Kind::Clock));
        let is_relative = !times.is_empty() && times.iter().all(|it| it.is_relative());
        Self { times, headings, lines, is_named, is_relative }
    }

    pub fn describe(&self) -> String {
        let headings: Vec<_> = self.times.iter().map(|it| self.heading(it)).collect();
        match headings.is_empty() {
            true => "in the order of the file".into(),
            false => format!("ordered by {}", headings.join(" and ")),
        }
    }

    /// Events of one time stay in the order of the file.
    pub fn sorted(&self, events: Vec<Event>) -> Result<Vec<Event>> {
        let question = self.times.iter().find_map(|it| it.question());
        let other = question.map(|question| (question, self.by_reading(events.clone(), 1)));
        let mut events = self.by_reading(events, 0);
        if let Some((question, _)) = other.filter(|(_, other)| *other != events) {
            bail!(question);
        }
        if !self.is_named {
            events.windows(2).try_for_each(|pair| self.check(pair[0], pair[1]))?;
        }
        if self.is_relative && sessions_overlap(&events) {
            events.sort_by_key(|event| event.session);
        }
        Ok(events)
    }

    fn by_reading(&self, mut events: Vec<Event>, which: usize) -> Vec<Event> {
        let columns: Vec<_> = self.times.iter().map(|it| it.reading(which)).collect();
        events.sort_by(|a, b| {
            let mut orders = columns.iter().map(|it| it[a.row as usize].cmp(&it[b.row as usize]));
            orders.find(|it| it.is_ne()).unwrap_or(Ordering::Equal)
        });
        events
    }

    /// Refuses two events in a row that might as well be the other way round.
    fn check(&self, before: Event, after: Event) -> Result<()> {
        let Some((first, others)) = self.times.split_first() else { return Ok(()) };
        let [before, after] = [before.row as usize, after.row as usize];
        let step = |it: &Times| it.reading(0)[after].saturating_sub(it.reading(0)[before]);
        let lines = || format!("lines {} and {}", self.lines[before], self.lines[after]);
        let is_clock = |it: &Times| it.kind() == Some(Kind::Clock);
        if is_clock(first) && step(first) > HALF_DAY_NS {
            bail!(
                "{} have no dates, and midnight may lie between them; give --time-column {} if \
                 they are of one day, or --time-column none for the order of the file",
                lines(),
                self.heading(first)
            );
        }
        // A time of day starts again with each date.
        match others.iter().find(|it| step(it) < 0 && is_clock(it) == is_clock(first)) {
            Some(other) => bail!(
                "{} and {} put {} in different orders; choose with --time-column",
                self.heading(first),
                self.heading(other),
                lines()
            ),
            None => Ok(()),
        }
    }

    fn heading(&self, times: &Times) -> String {
        format!("{:?}", self.headings[times.column])
    }
}

/// Whether a session goes on after another has begun.
fn sessions_overlap(events: &[Event]) -> bool {
    let mut seen = HashSet::new();
    !events.chunk_by(|a, b| a.session == b.session).all(|run| seen.insert(run[0].session))
}
