//! The rules that a tournament is set up with.

use crate::Sprt;

/// How entrants are paired.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum System {
    /// Every two entrants meet so many times.
    RoundRobin {
        /// The meetings of each two.
        cycles: u32,
    },
    /// In each round, entrants with like scores meet.
    Swiss {
        /// The number of rounds.
        rounds: u32,
    },
    /// Whoever is free is paired at once, with someone near in points.
    Arena,
    /// The entrant with the lowest number meets each other one in every round, until the test has an answer.
    Gauntlet {
        /// The most rounds.
        rounds: u32,
        /// The test.
        test: Sprt,
    },
    /// Like an arena, but by rating.
    Ladder,
}

/// The rules of a tournament.
#[derive(Clone, Debug, PartialEq)]
pub struct Format {
    /// How entrants are paired.
    pub system: System,
    /// A number for each seat of a full game. Seats with the same number have the same role. With more
    /// than two seats the games are heats.
    pub roles: Vec<u32>,
    /// The fewest seats of a heat, from 2.
    pub min_seats: u32,
    /// Whether two who meet play twice, with their seats swapped. A heat is played once.
    pub both_seats: bool,
    /// Whether an entrant may be in several games at once.
    pub is_simultaneous: bool,
}

impl Format {
    /// The nearest rules that make sense.
    pub(crate) fn normalised(mut self) -> Self {
        if self.roles.len() < 2 || matches!(self.system, System::Gauntlet { .. }) {
            self.roles = vec![0, 1];
        }
        self.min_seats = self.min_seats.clamp(2, self.roles.len() as u32);
        self.both_seats &= !self.has_heats();
        self
    }

    pub(crate) fn has_heats(&self) -> bool {
        self.roles.len() > 2
    }

    pub(crate) fn games_per_meeting(&self) -> usize {
        1 + usize::from(self.both_seats)
    }
}
