//! A tournament's state, which hands each entrant and game to the parts that keep track of them.

use std::collections::BTreeMap;

use crate::{
    Attendance, Entrant, Evidence, Format, Next, Outcome, Results, Standing, System, arena,
    gauntlet::Gauntlet, pairing::Request, results::Observations, roster::Roster,
    round_robin::RoundRobin, round_robin_heats, scoring::Game, standings, swiss::Swiss, tie_breaks,
};

/// What a system keeps beyond the entrants' totals.
enum Schedule {
    RoundRobin(RoundRobin),
    RoundRobinHeats {
        cycles: u32,
    },
    Swiss(Swiss),
    Gauntlet(Gauntlet),
    /// An arena or a ladder.
    Continuous,
}

/// A tournament's entrants and games.
pub struct Tournament {
    format: Format,
    roster: Roster,
    schedule: Schedule,
    observations: Observations,
    open: BTreeMap<u64, Game>,
    last_game: Option<u64>,
    /// The round after the highest so far.
    rounds: u32,
}

impl Tournament {
    /// One with no entrants.
    pub fn new(format: Format) -> Self {
        let format = format.normalised();
        let both_seats = format.both_seats;
        let schedule = match format.system {
            System::RoundRobin { cycles } if format.has_heats() => {
                Schedule::RoundRobinHeats { cycles }
            }
            System::RoundRobin { cycles } => {
                Schedule::RoundRobin(RoundRobin::new(cycles, both_seats))
            }
            System::Swiss { rounds } => Schedule::Swiss(Swiss::new(rounds)),
            System::Gauntlet { rounds, test } => {
                Schedule::Gauntlet(Gauntlet::new(rounds, test, both_seats))
            }
            System::Arena | System::Ladder => Schedule::Continuous,
        };
        Self {
            observations: Observations::new(&format),
            format,
            roster: Roster::default(),
            schedule,
            open: BTreeMap::new(),
            last_game: None,
            rounds: 0,
        }
    }

    /// Adds an entrant, or changes one. Its `strength` seeds it, and on a ladder is its rating.
    pub fn set_entrant(&mut self, entrant: Entrant, attendance: Attendance, strength: f64) {
        self.roster.set(entrant, attendance, strength);
        if let Schedule::RoundRobin(round_robin) = &mut self.schedule {
            round_robin.enter(entrant);
        }
    }

    /// Adds a game that has been paired. Games are added in the order of their numbers, which may have gaps.
    ///
    /// One that is out of order, has no entrants or has one twice is ignored. An unknown entrant is added
    /// as withdrawn.
    pub fn add_game(&mut self, number: u64, round: u32, entrants: &[Entrant]) {
        let has_twin = (1..entrants.len()).any(|seat| entrants[..seat].contains(&entrants[seat]));
        if entrants.is_empty() || has_twin || Some(number) <= self.last_game {
            return;
        }
        let game = Game { round, entrants: entrants.to_vec(), outcomes: vec![] };
        self.last_game = Some(number);
        self.rounds = self.rounds.max(round.saturating_add(1));
        self.roster.add_game(number, &game);
        match &mut self.schedule {
            Schedule::RoundRobin(round_robin) => round_robin.add_game(&game),
            Schedule::Swiss(swiss) => swiss.record(number, &game),
            Schedule::Gauntlet(gauntlet) => gauntlet.add_game(number, &game),
            Schedule::RoundRobinHeats { .. } | Schedule::Continuous => {}
        }
        self.open.insert(number, game);
    }

    /// Gives an open game its outcomes, by seat. Games end in any order.
    ///
    /// Nothing happens if the game is not open, or has another number of seats.
    pub fn settle(&mut self, number: u64, outcomes: &[Outcome]) {
        let fits = self.open.get(&number).is_some_and(|game| game.entrants.len() == outcomes.len());
        let Some(mut game) = fits.then(|| self.open.remove(&number)).flatten() else { return };
        game.outcomes = outcomes.to_vec();
        self.roster.settle(&game, matches!(self.format.system, System::RoundRobin { .. }));
        self.observations.add(&game);
        match &mut self.schedule {
            Schedule::Swiss(swiss) => swiss.record(number, &game),
            Schedule::Gauntlet(gauntlet) => gauntlet.settle(number, game),
            _ => {}
        }
    }

    /// What to play next. Those for whom `is_resting` holds are not paired yet, and a round waits for
    /// them. `room` is the number of games that could begin now. Whole rounds are paired regardless of it.
    pub fn next(&self, is_resting: &dyn Fn(Entrant) -> bool, room: usize) -> Next {
        let request = &Request {
            format: &self.format,
            roster: &self.roster,
            is_resting,
            room,
            has_open_games: !self.open.is_empty(),
            round: self.rounds,
        };
        match &self.schedule {
            Schedule::RoundRobin(round_robin) => round_robin.next(request),
            Schedule::RoundRobinHeats { cycles } => round_robin_heats::next(request, *cycles),
            Schedule::Swiss(swiss) => swiss.next(request),
            Schedule::Gauntlet(gauntlet) => gauntlet.next(request),
            Schedule::Continuous => arena::next(request),
        }
    }

    /// The table, best first.
    pub fn standings(&self) -> Vec<Standing> {
        let tie_breaks = match &self.schedule {
            Schedule::Swiss(swiss) => {
                tie_breaks::swiss(&self.format, &self.roster, swiss.games(), self.rounds)
            }
            Schedule::RoundRobin(_) | Schedule::RoundRobinHeats { .. } => {
                tie_breaks::round_robin(&self.roster)
            }
            Schedule::Gauntlet(_) | Schedule::Continuous => BTreeMap::new(),
        };
        standings::table(self.format.system, &self.roster, &tie_breaks)
    }

    /// What the ratings depend on.
    pub fn results(&self) -> Results {
        self.observations.results()
    }

    /// Where a gauntlet's test stands.
    pub fn evidence(&self) -> Option<Evidence> {
        match &self.schedule {
            Schedule::Gauntlet(gauntlet) => Some(gauntlet.evidence(&self.roster)),
            _ => None,
        }
    }
}
