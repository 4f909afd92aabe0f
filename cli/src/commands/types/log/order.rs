//! Puts one player's events in the order of their times.

use std::{
    cmp::Ordering,
    collections::{HashMap, HashSet},
};

use anyhow::{Result, bail};

use super::{dates::Kind, times::Times};

/// Times of day that lie further apart may be on either side of midnight.
const HALF_DAY_NS: i128 = 12 * 3600 * 1_000_000_000;
/// Fewer rows of one time than this are chance, and no sign of a coarse clock.
const FEWEST_TIED: usize = 3;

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
    /// Columns such as `tick`, which may order the events of one time.
    counters: &'a [Times],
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
        counters: &'a [Times],
        headings: &'a [String],
        lines: &'a [u64],
        is_named: bool,
    ) -> Self {
        let mut times: Vec<_> = times.iter().collect();
        times.sort_by_key(|it| it.kind() == Some(Kind::Clock));
        let is_relative = !times.is_empty() && times.iter().all(|it| it.is_relative());
        Self { times, counters, headings, lines, is_named, is_relative }
    }

    pub fn describe(&self) -> String {
        let headings: Vec<_> = self.times.iter().map(|it| self.heading(it)).collect();
        match headings.is_empty() {
            true => "in the order of the file".into(),
            false => format!("ordered by {}", headings.join(" and ")),
        }
    }

    /// The events in order, and the lines of each run of them that only the file has ordered.
    pub fn sorted(&self, events: Vec<Event>) -> Result<(Vec<Event>, Vec<Vec<u64>>)> {
        let question = self.times.iter().find_map(|it| it.question());
        let other = question.map(|question| (question, self.by_reading(events.clone(), 1)));
        let mut events = self.by_reading(events, 0);
        if let Some((question, _)) = other.filter(|(_, other)| *other != events) {
            bail!(question);
        }
        if !self.is_named {
            events.windows(2).try_for_each(|pair| self.check(pair[0], pair[1]))?;
        }
        let mut columns: Vec<_> = self.times.iter().map(|it| it.reading(0)).collect();
        for counter in self.counters.iter().map(|it| it.reading(0)) {
            if let Some(finer) = by_counter(&events, &columns, counter) {
                events = finer;
                columns.push(counter);
            }
        }
        if self.is_relative && sessions_overlap(&events) {
            events.sort_by_key(|event| event.session);
        }
        let ties = self.ties(&events, &columns);
        Ok((events, ties))
    }

    /// The lines of each run of different actions at one time, if most of the events are in such runs.
    fn ties(&self, events: &[Event], columns: &[&[i128]]) -> Vec<Vec<u64>> {
        let mut rows = events.to_vec();
        rows.dedup_by_key(|it| it.row);
        let runs = rows.chunk_by(|a, b| !columns.is_empty() && compare(columns, a, b).is_eq());
        let runs = runs.filter(|run| run.iter().any(|it| it.action != run[0].action));
        let lines = |run: &[Event]| run.iter().map(|it| self.lines[it.row as usize]).collect();
        let runs: Vec<Vec<u64>> = runs.map(lines).collect();
        let tied: usize = runs.iter().map(Vec::len).sum();
        if tied >= FEWEST_TIED && 2 * tied > rows.len() { runs } else { Vec::new() }
    }

    fn by_reading(&self, mut events: Vec<Event>, which: usize) -> Vec<Event> {
        let columns: Vec<_> = self.times.iter().map(|it| it.reading(which)).collect();
        events.sort_by(|a, b| compare(&columns, a, b));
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

fn compare(columns: &[&[i128]], a: &Event, b: &Event) -> Ordering {
    let mut orders = columns.iter().map(|it| it[a.row as usize].cmp(&it[b.row as usize]));
    orders.find(|it| it.is_ne()).unwrap_or(Ordering::Equal)
}

/// The events with their ties broken by a counter. One that falls within a match as time goes on
/// may be anything, such as a duration, and gives nothing.
fn by_counter(events: &[Event], columns: &[&[i128]], counter: &[i128]) -> Option<Vec<Event>> {
    let (mut events, count) = (events.to_vec(), |it: &Event| counter[it.row as usize]);
    events.sort_by(|a, b| compare(columns, a, b).then(count(a).cmp(&count(b))));
    // For each session, its place among the sessions and its latest count.
    let mut sessions = HashMap::new();
    for event in &events {
        let first = (sessions.len(), count(event));
        let (_, latest) = sessions.entry(event.session).or_insert(first);
        if std::mem::replace(latest, count(event)) > count(event) {
            return None;
        }
    }
    if sessions_overlap(&events) {
        let place = |it: &Event| sessions[&it.session].0;
        events.sort_by(|a, b| compare(columns, a, b).then(place(a).cmp(&place(b))));
    }
    Some(events)
}

/// Whether a session goes on after another has begun.
fn sessions_overlap(events: &[Event]) -> bool {
    let mut seen = HashSet::new();
    !events.chunk_by(|a, b| a.session == b.session).all(|run| seen.insert(run[0].session))
}
