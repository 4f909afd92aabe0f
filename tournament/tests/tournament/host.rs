//! A stand-in for the server, which stores all that it tells the tournament.

use std::collections::BTreeMap;

use bastide_protocol::{Dice, Seed};
use bastide_tournament::{
    Attendance, Entrant, Format, Meeting, Next, Outcome, Sprt, System, Tournament,
};

pub const TEST: Sprt = Sprt { elo0: 0.0, elo1: 50.0, alpha: 0.05, beta: 0.05 };

pub fn dice(seed: u64) -> Dice {
    Seed::from_number(seed).dice(0)
}

pub fn format(system: System, seats: u32) -> Format {
    Format {
        system,
        roles: (0..seats).collect(),
        min_seats: 2,
        both_seats: false,
        is_simultaneous: false,
    }
}

pub fn ranked(ranks: impl IntoIterator<Item = u32>) -> Vec<Outcome> {
    ranks.into_iter().map(|rank| Outcome::Played { rank, side: None }).collect()
}

/// Ranks under which each two seats' odds are those of their ratings.
pub fn race(ratings: impl Iterator<Item = f64>, dice: &mut Dice) -> Vec<Outcome> {
    let time = |rating: f64| -(1.0 - dice.unit()).ln() / 10_f64.powf(rating / 400.0);
    let times: Vec<_> = ratings.map(time).collect();
    ranked(times.iter().map(|own| times.iter().filter(|&other| other < own).count() as u32))
}

pub struct Game {
    pub round: u32,
    pub entrants: Vec<Entrant>,
    pub outcomes: Vec<Outcome>,
}

pub struct Host {
    pub format: Format,
    pub tournament: Tournament,
    pub entrants: BTreeMap<Entrant, (Attendance, f64)>,
    /// By number.
    pub games: Vec<Game>,
    pub open: Vec<usize>,
}

impl Host {
    /// With entrants from 0, seeded in that order.
    pub fn new(format: Format, entrants: u32) -> Self {
        let tournament = Tournament::new(format.clone());
        let mut host =
            Self { format, tournament, entrants: BTreeMap::new(), games: vec![], open: vec![] };
        (0..entrants).for_each(|entrant| host.set(entrant, Attendance::Active));
        host
    }

    pub fn set(&mut self, entrant: Entrant, attendance: Attendance) {
        self.entrants.insert(entrant, (attendance, -f64::from(entrant)));
        self.tournament.set_entrant(entrant, attendance, -f64::from(entrant));
    }

    pub fn is_active(&self, entrant: Entrant) -> bool {
        self.entrants[&entrant].0 == Attendance::Active
    }

    pub fn add(&mut self, round: u32, entrants: &[Entrant]) -> usize {
        let number = self.games.len();
        self.tournament.add_game(number as u64, round, entrants);
        self.games.push(Game { round, entrants: entrants.to_vec(), outcomes: vec![] });
        self.open.push(number);
        number
    }

    pub fn settle(&mut self, number: usize, outcomes: &[Outcome]) {
        self.tournament.settle(number as u64, outcomes);
        self.games[number].outcomes = outcomes.to_vec();
        self.open.retain(|&open| open != number);
    }

    pub fn play(&mut self, round: u32, entrants: &[Entrant], outcomes: &[Outcome]) {
        let number = self.add(round, entrants);
        self.settle(number, outcomes);
    }

    pub fn next(&self, room: usize) -> Next {
        self.tournament.next(&|_| false, room)
    }

    pub fn meetings(&self, room: usize) -> Vec<Meeting> {
        match self.next(room) {
            Next::Meetings(meetings) => meetings,
            _ => vec![],
        }
    }

    /// Pairs and plays what there is room for, and says whether there was anything.
    pub fn step(
        &mut self,
        room: usize,
        mut outcomes: impl FnMut(&[Entrant]) -> Vec<Outcome>,
    ) -> bool {
        let meetings = self.meetings(room);
        for meeting in &meetings {
            for game in &meeting.games {
                let outcomes =
                    if game.len() == 1 { vec![Outcome::Unopposed] } else { outcomes(game) };
                self.play(meeting.round, game, &outcomes);
            }
        }
        !meetings.is_empty()
    }

    pub fn order(&self) -> Vec<(Entrant, u32)> {
        self.tournament.standings().iter().map(|line| (line.entrant, line.place)).collect()
    }

    /// How often an entrant has had each seat.
    pub fn seats(&self, entrant: Entrant) -> Vec<usize> {
        let games = || self.games.iter().filter(|game| game.entrants.len() > 1);
        let count = |seat| games().filter(|game| game.entrants.get(seat) == Some(&entrant)).count();
        (0..self.format.roles.len()).map(count).collect()
    }

    /// The tournament as a restarted server would have it, with the entrants set in any order.
    pub fn rebuilt(&self, dice: &mut Dice) -> Tournament {
        let mut tournament = Tournament::new(self.format.clone());
        let mut entrants = Vec::from_iter(&self.entrants);
        dice.shuffle(&mut entrants);
        for (&entrant, &(attendance, strength)) in entrants {
            tournament.set_entrant(entrant, attendance, strength);
        }
        for (number, game) in (0..).zip(&self.games) {
            tournament.add_game(number, game.round, &game.entrants);
            if !game.outcomes.is_empty() {
                tournament.settle(number, &game.outcomes);
            }
        }
        tournament
    }
}
