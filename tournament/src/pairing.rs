//! What every system is given to pair from, and what it answers.

use crate::{Entrant, Format, roster::Roster};

/// Entrants who are to play each other.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Meeting {
    /// From 0.
    pub round: u32,
    /// Its games, each as its entrants by seat. A game of one entrant is a bye.
    pub games: Vec<Vec<Entrant>>,
}

/// What comes next.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Next {
    /// These, of which there is at least one.
    Meetings(Vec<Meeting>),
    /// Nothing, until a game ends or an entrant is free.
    Wait,
    /// No game is open, and nothing more can be paired unless someone enters or comes back. If nobody does,
    /// the tournament ends with these meetings, which are forfeited by their entrants who are not active.
    Stalled(Vec<Meeting>),
    /// All has been played.
    Over,
}

/// The most meetings that are paired at once where there are no whole rounds, whatever the room.
const MOST_MEETINGS: usize = 10_000;

/// A request for the next meetings.
pub(crate) struct Request<'a> {
    pub format: &'a Format,
    pub roster: &'a Roster,
    pub is_resting: &'a dyn Fn(Entrant) -> bool,
    pub room: usize,
    pub has_open_games: bool,
    /// The round after the highest so far.
    pub round: u32,
}

impl Request<'_> {
    /// How many meetings there is room for.
    pub fn most_meetings(&self) -> usize {
        let whole = self.room / self.format.games_per_meeting();
        whole.clamp(self.room.min(1), MOST_MEETINGS)
    }

    pub fn is_free(&self, entrant: Entrant) -> bool {
        let record = &self.roster[entrant];
        record.is_active()
            && (self.format.is_simultaneous || record.open == 0)
            && !(self.is_resting)(entrant)
    }

    /// Why a whole round cannot be paired now, if it cannot.
    pub fn obstacle_to_round(&self) -> Option<Next> {
        if self.has_open_games {
            Some(Next::Wait)
        } else if self.roster.active().len() < self.format.min_seats as usize {
            Some(Next::Stalled(vec![]))
        } else {
            self.roster.active().any(self.is_resting).then_some(Next::Wait)
        }
    }

    /// The meeting whose first game has these entrants by seat.
    pub fn meeting(&self, round: u32, seats: Vec<Entrant>) -> Meeting {
        let swapped = self.format.both_seats.then(|| seats.iter().rev().copied().collect());
        Meeting { round, games: [seats].into_iter().chain(swapped).collect() }
    }

    /// A whole round of these groups, each by seat.
    pub fn whole_round(&self, groups: impl IntoIterator<Item = Vec<Entrant>>) -> Next {
        Next::of(groups.into_iter().map(|seats| self.meeting(self.round, seats)).collect())
    }
}

impl Next {
    pub(crate) fn of(meetings: Vec<Meeting>) -> Self {
        if meetings.is_empty() { Self::Wait } else { Self::Meetings(meetings) }
    }
}
