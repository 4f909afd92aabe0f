//! A round robin with two seats, paired as entrants become free.
//!
//! A cycle is begun only when all earlier meetings of active entrants have been paired. Otherwise two
//! entrants who are always free at the same time would play all their cycles before meeting anyone else.

use std::collections::BTreeMap;

use crate::{
    Attendance, Entrant, Meeting, Next, bit_set::BitSet, circle::Circle, pairing::Request,
    roster::Record, scoring::Game,
};

/// The most meetings that are listed as forfeits.
const MOST_FORFEITS: usize = 1_000_000;

/// How much of a meeting has been paired.
#[derive(Clone, Copy, PartialEq)]
enum Paired {
    /// The game in which this entrant has the first seat.
    Half(Entrant),
    Whole,
}

/// The meetings of two entrants.
#[derive(Default)]
struct Progress {
    /// The first cycle that is not wholly paired.
    cycle: u32,
    /// What has been paired of that and later ones.
    ahead: BTreeMap<u32, Paired>,
}

pub(crate) struct RoundRobin {
    cycles: u32,
    both_seats: bool,
    /// By number, like the roster.
    entrants: Vec<Entrant>,
    circle: Circle,
    progress: BTreeMap<[Entrant; 2], Progress>,
}

impl RoundRobin {
    pub fn new(cycles: u32, both_seats: bool) -> Self {
        Self {
            cycles,
            both_seats,
            entrants: vec![],
            circle: Circle::default(),
            progress: BTreeMap::new(),
        }
    }

    pub fn enter(&mut self, entrant: Entrant) {
        if let Err(position) = self.entrants.binary_search(&entrant) {
            self.entrants.insert(position, entrant);
            self.circle.insert(position);
        }
    }

    pub fn add_game(&mut self, game: &Game) {
        game.entrants.iter().for_each(|&entrant| self.enter(entrant));
        let &[first, second] = &game.entrants[..] else { return };
        let pair = [first.min(second), first.max(second)];
        let progress = self.progress.entry(pair).or_default();
        let from = progress.cycle;
        if !(from..self.cycles).contains(&game.round) {
            return;
        }
        let paired = progress.ahead.entry(game.round).or_insert(Paired::Half(first));
        if !self.both_seats || *paired == Paired::Half(second) {
            *paired = Paired::Whole;
        }
        while progress.ahead.get(&progress.cycle) == Some(&Paired::Whole) {
            progress.ahead.remove(&progress.cycle);
            progress.cycle += 1;
        }
        if progress.ahead.is_empty() {
            // An emptied map keeps its last node, and there may be a million of them.
            progress.ahead = BTreeMap::new();
        }
        if progress.cycle > from {
            let positions = pair.map(|it| self.entrants.partition_point(|&other| other < it));
            self.circle.advance(positions, from, progress.cycle);
        }
    }

    pub fn next(&self, request: &Request) -> Next {
        let active = select(request, |_, record| record.is_active());
        match self.circle.first_cycle(&active).filter(|&cycle| cycle < self.cycles) {
            Some(cycle) => Next::of(self.meetings(request, cycle)),
            None if request.has_open_games => Next::Wait,
            None => self.ending(request, &active),
        }
    }

    fn meetings(&self, request: &Request, first_cycle: u32) -> Vec<Meeting> {
        let free = select(request, |entrant, _| request.is_free(entrant));
        let is_simultaneous = request.format.is_simultaneous;
        let can_finish_cycles = is_simultaneous && !request.roster.active().any(request.is_resting);
        let (mut meetings, most) = (vec![], request.most_meetings());
        for cycle in first_cycle..self.cycles {
            let before = meetings.len();
            let pairs = self.circle.pairs(cycle, free.clone(), is_simultaneous, most - before);
            meetings.extend(pairs.iter().filter_map(|&pair| self.missing(request, pair, cycle)));
            if !can_finish_cycles || meetings.len() == most || meetings.len() - before < pairs.len()
            {
                break;
            }
        }
        meetings
    }

    /// What comes once the active entrants have played all their meetings with each other.
    fn ending(&self, request: &Request, active: &BitSet) -> Next {
        let Some(last) = self.cycles.checked_sub(1) else { return Next::Over };
        let is_paused = |record: &Record| record.attendance() == Attendance::Paused;
        let paused = select(request, |_, it| is_paused(it));
        let away =
            select(request, |_, it| is_paused(it) || !it.is_active() && it.last_game.is_some());
        let forfeits = self.circle.between([active, &away], last).flat_map(|pair| {
            let first =
                self.progress.get(&pair.map(|it| self.entrants[it])).map_or(0, |it| it.cycle);
            (first..self.cycles).filter_map(move |cycle| self.missing(request, pair, cycle))
        });
        let mut forfeits: Vec<_> = forfeits.take(MOST_FORFEITS).collect();
        forfeits.sort_by_key(|meeting| meeting.round);
        let awaits = |others| self.circle.between([&paused, others], last).next().is_some();
        if !forfeits.is_empty() && !awaits(active) {
            Next::Meetings(forfeits)
        } else if !forfeits.is_empty() || awaits(&away) || request.round == 0 {
            Next::Stalled(forfeits)
        } else {
            Next::Over
        }
    }

    /// What has not been paired of a meeting, in a cycle from the first that the pair lacks.
    fn missing(&self, request: &Request, positions: [usize; 2], cycle: u32) -> Option<Meeting> {
        let [a, b] = positions.map(|position| self.entrants[position]);
        let seats = |is_a_first| if is_a_first { vec![a, b] } else { vec![b, a] };
        match self.progress.get(&[a, b]).and_then(|progress| progress.ahead.get(&cycle)) {
            Some(Paired::Whole) => None,
            Some(&Paired::Half(first)) => {
                Some(Meeting { round: cycle, games: vec![seats(first == b)] })
            }
            None => {
                let is_odd = (positions[0] + positions[1] + cycle as usize) % 2 == 1;
                Some(request.meeting(cycle, seats(is_odd)))
            }
        }
    }
}

/// The positions of some entrants.
fn select(request: &Request, keep: impl Fn(Entrant, &Record) -> bool) -> BitSet {
    let kept =
        request.roster.iter().enumerate().filter(|&(_, (entrant, record))| keep(entrant, record));
    kept.map(|(position, _)| position).collect()
}
