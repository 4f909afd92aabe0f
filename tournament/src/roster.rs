//! The entrants, each with the running totals of its games.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Index,
};

use crate::{
    Entrant, Outcome,
    scoring::{Game, encounters, exact_points},
};

/// Whether an entrant is to be paired.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attendance {
    /// It is.
    Active,
    /// Not now, but it may come back.
    Paused,
    /// Not any more, unless it enters again.
    Withdrawn,
}

/// An entrant's games with one other entrant.
#[derive(Clone, Copy, Default)]
pub(crate) struct HeadToHead {
    /// Those that have been paired.
    pub paired: u32,
    /// Those that both played, even as allies.
    pub played: u32,
    /// Those that count as a direct encounter.
    pub encounters: u32,
    /// Its half points in those.
    pub halves: u32,
    /// The points that those gave it.
    pub points: u64,
}

/// An entrant's totals. None depends on the order in which games end.
#[derive(Default)]
pub(crate) struct Record {
    attendance: Option<Attendance>,
    pub strength: f64,
    pub points: u64,
    pub wins: u32,
    pub draws: u32,
    pub losses: u32,
    /// Its byes and wins by forfeit.
    pub unopposed: u32,
    pub open: u32,
    pub ended: u32,
    pub last_game: Option<u64>,
    last_round: Option<u32>,
    /// The entrants of its last meeting, and of the one before.
    pub recent: [Vec<Entrant>; 2],
    /// How often it has had each seat.
    pub seats: Vec<u32>,
    pub others: BTreeMap<Entrant, HeadToHead>,
}

impl Record {
    /// One that is known only from its games counts as withdrawn.
    pub fn attendance(&self) -> Attendance {
        self.attendance.unwrap_or(Attendance::Withdrawn)
    }

    pub fn is_active(&self) -> bool {
        self.attendance() == Attendance::Active
    }

    pub fn played(&self) -> u32 {
        self.wins + self.draws + self.losses
    }

    pub fn with(&self, other: Entrant) -> HeadToHead {
        self.others.get(&other).copied().unwrap_or_default()
    }

    pub fn times_in_seat(&self, seat: usize) -> u32 {
        self.seats.get(seat).copied().unwrap_or(0)
    }
}

#[derive(Default)]
pub(crate) struct Roster {
    records: BTreeMap<Entrant, Record>,
    active: BTreeSet<Entrant>,
}

impl Roster {
    /// All entrants, by number.
    pub fn iter(&self) -> impl Iterator<Item = (Entrant, &Record)> {
        self.records.iter().map(|(&entrant, record)| (entrant, record))
    }

    /// The active entrants, by number.
    pub fn active(&self) -> impl ExactSizeIterator<Item = Entrant> {
        self.active.iter().copied()
    }

    pub fn set(&mut self, entrant: Entrant, attendance: Attendance, strength: f64) {
        let record = self.records.entry(entrant).or_default();
        record.attendance = Some(attendance);
        record.strength = if strength.is_finite() { strength } else { 0.0 };
        if record.is_active() {
            self.active.insert(entrant);
        } else {
            self.active.remove(&entrant);
        }
    }

    pub fn add_game(&mut self, number: u64, game: &Game) {
        for (seat, &entrant) in game.entrants.iter().enumerate() {
            let record = self.records.entry(entrant).or_default();
            record.open += 1;
            record.last_game = Some(number);
            if game.entrants.len() == 1 {
                continue;
            }
            if record.last_round.replace(game.round) != Some(game.round) {
                record.recent.swap(0, 1);
                record.recent[0].clone_from(&game.entrants);
            }
            record.seats.resize(record.seats.len().max(seat + 1), 0);
            record.seats[seat] += 1;
            for &other in game.entrants.iter().filter(|&&other| other != entrant) {
                record.others.entry(other).or_default().paired += 1;
            }
        }
    }

    /// With `counts_forfeits`, a forfeit is a direct encounter like any other.
    pub fn settle(&mut self, Game { entrants, outcomes, .. }: &Game, counts_forfeits: bool) {
        for (seat, &entrant) in entrants.iter().enumerate() {
            let record = self.records.entry(entrant).or_default();
            record.open -= 1;
            record.ended += 1;
            record.points += exact_points(outcomes, seat);
            record.unopposed += u32::from(outcomes[seat] == Outcome::Unopposed);
            match encounters(outcomes, seat).filter(|it| it.is_played).map(|it| it.halves).min() {
                Some(2) => record.wins += 1,
                Some(1) => record.draws += 1,
                Some(_) => record.losses += 1,
                None => {}
            }
            for encounter in encounters(outcomes, seat).filter(|it| it.is_played || counts_forfeits)
            {
                let totals = record.others.entry(entrants[encounter.seat]).or_default();
                totals.encounters += 1;
                totals.halves += encounter.halves;
                totals.points += encounter.points;
            }
            for (&other, outcome) in entrants.iter().zip(outcomes) {
                if other != entrant && outcome.is_played() && outcomes[seat].is_played() {
                    record.others.entry(other).or_default().played += 1;
                }
            }
        }
    }
}

impl Index<Entrant> for Roster {
    type Output = Record;

    fn index(&self, entrant: Entrant) -> &Record {
        &self.records[&entrant]
    }
}
