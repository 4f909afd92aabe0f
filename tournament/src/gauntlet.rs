//! A gauntlet: the candidate meets each opponent in every round, until the test has an answer.

use std::collections::{BTreeMap, BTreeSet};

use crate::{
    Entrant, Evidence, Meeting, Next, Sprt, pairing::Request, roster::Roster, scoring::Game,
    sprt::Scores,
};

pub(crate) struct Gauntlet {
    rounds: u32,
    /// The round that is being paired, and who has been paired in it.
    round: u32,
    paired: BTreeSet<Entrant>,
    /// The games from the first that is still open.
    uncounted: BTreeMap<u64, Game>,
    tally: Tally,
}

impl Gauntlet {
    pub fn new(rounds: u32, test: Sprt, both_seats: bool) -> Self {
        let tally = Tally {
            test,
            both_seats,
            scores: Scores::default(),
            has_passed: None,
            round: 0,
            met: BTreeSet::new(),
            awaited: BTreeSet::new(),
            first_games: BTreeMap::new(),
        };
        Self { rounds, round: 0, paired: BTreeSet::new(), uncounted: BTreeMap::new(), tally }
    }

    pub fn add_game(&mut self, number: u64, game: &Game) {
        if game.round > self.round {
            self.round = game.round;
            self.paired.clear();
        }
        if game.round == self.round {
            self.paired.extend(&game.entrants);
        }
        self.settle(number, game.clone());
    }

    /// Counts games only in the order of their numbers, so that quick ones cannot bias the test.
    pub fn settle(&mut self, number: u64, game: Game) {
        self.uncounted.insert(number, game);
        while let Some(first) = self.uncounted.first_entry() {
            self.tally.reach(first.get().round);
            if first.get().outcomes.is_empty() {
                break;
            }
            self.tally.count(&first.remove());
        }
    }

    /// The first round that an active opponent has not been paired in.
    fn due_round(&self, roster: &Roster) -> u32 {
        let is_whole =
            !self.paired.is_empty() && opponents(roster).all(|it| self.paired.contains(&it));
        self.round.saturating_add(is_whole.into())
    }

    pub fn evidence(&self, roster: &Roster) -> Evidence {
        let Tally { test, scores, has_passed, .. } = &self.tally;
        let is_over = self.uncounted.is_empty() && self.due_round(roster) >= self.rounds;
        Evidence {
            llr: test.llr(scores),
            bounds: test.bounds(),
            meetings: scores.iter().sum(),
            has_passed: has_passed.or_else(|| test.verdict(scores).filter(|_| is_over)),
        }
    }

    pub fn next(&self, request: &Request) -> Next {
        let (roster, round) = (request.roster, self.due_round(request.roster));
        let when_idle = |next| if request.has_open_games { Next::Wait } else { next };
        if self.tally.has_passed.is_some() || round >= self.rounds {
            return when_idle(Next::Over);
        }
        match roster.iter().next() {
            Some((candidate, record)) if record.is_active() && roster.active().len() > 1 => {
                Next::of(self.meetings(request, candidate, round))
            }
            _ => when_idle(Next::Stalled(vec![])),
        }
    }

    fn meetings(&self, request: &Request, candidate: Entrant, first_round: u32) -> Vec<Meeting> {
        let mut meetings = vec![];
        if !request.is_free(candidate) {
            return meetings;
        }
        let most = request.most_meetings().min(if request.format.is_simultaneous {
            usize::MAX
        } else {
            1
        });
        for round in first_round..self.rounds {
            let mut is_whole = true;
            for (index, opponent) in opponents(request.roster).enumerate() {
                if round == self.round && self.paired.contains(&opponent) {
                    continue;
                } else if meetings.len() == most {
                    return meetings;
                } else if request.is_free(opponent) {
                    let mut seats = vec![candidate, opponent];
                    seats.rotate_left((index + round as usize) % 2);
                    meetings.push(request.meeting(round, seats));
                } else {
                    is_whole = false;
                }
            }
            if !is_whole {
                break;
            }
        }
        meetings
    }
}

fn opponents(roster: &Roster) -> impl Iterator<Item = Entrant> {
    let candidate = roster.iter().next().map(|(entrant, _)| entrant);
    roster.active().filter(move |&entrant| Some(entrant) != candidate)
}

/// The candidate's scores, which are put to the test at the end of each round.
///
/// A round ends when it has all opponents of the round before, and when the next begins. Who is active
/// plays no part in that, so the stored games alone lead to the same answer again.
struct Tally {
    test: Sprt,
    both_seats: bool,
    scores: Scores,
    has_passed: Option<bool>,
    round: u32,
    /// The opponents of this round so far, and the rest of those of the round before.
    met: BTreeSet<Entrant>,
    awaited: BTreeSet<Entrant>,
    /// By opponent, the half points from a meeting's first game, if it was played.
    first_games: BTreeMap<Entrant, Option<u32>>,
}

impl Tally {
    fn reach(&mut self, round: u32) {
        if round > self.round {
            self.round = round;
            self.awaited = std::mem::take(&mut self.met);
            self.first_games.clear();
            self.decide();
        }
    }

    fn count(&mut self, game: &Game) {
        let (&[a, b], None) = (&game.entrants[..], self.has_passed) else { return };
        let (opponent, last) = (a.max(b), game.halves_of_lower());
        let first = self.first_games.remove(&opponent);
        if self.both_seats && first.is_none() {
            self.first_games.insert(opponent, last);
            return;
        }
        match (first.flatten(), last) {
            (Some(first), Some(last)) => self.scores[(first + last) as usize] += 1,
            (Some(only), None) | (None, Some(only)) => self.scores[2 * only as usize] += 1,
            (None, None) => {}
        }
        self.met.insert(opponent);
        if self.awaited.remove(&opponent) && self.awaited.is_empty() {
            self.decide();
        }
    }

    fn decide(&mut self) {
        self.has_passed = self.has_passed.or_else(|| self.test.verdict(&self.scores));
    }
}
