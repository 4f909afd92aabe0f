//! The pairs of a Swiss round with two seats, as a matching.
//!
//! In falling order of importance: no repeat; no second bye; nobody gets one seat three times in a row
//! or three times more than the other; the bye goes to the lowest score; like scores meet; seats alternate;
//! the top half of a score group meets its bottom half. The first four are missing edges, which are added
//! in reverse order until everyone is paired. The rest are costs.

use std::collections::BTreeSet;

use crate::{Entrant, matching, roster::Record, scoring::POINT};

/// The cost of each earlier game of two who meet again, and of each earlier bye.
const REPEAT: u64 = 1 << 28;
/// That of two who both must have the same seat.
const CLASH: u64 = 1 << 24;
/// That of half a point between two scores. It grows with the square.
const GAP: u64 = 1 << 12;
/// That of two who would both like the same seat. Each place away from the ideal opponent costs one.
const SAME_WISH: u64 = 64;
const MOST_PLACES: usize = 256;
/// A larger field is first tried with only the opponents near each entrant and near its ideal one.
const SMALL_FIELD: usize = 100;
const FIRST_REACH: usize = 8;

/// An entrant's byes and wins by forfeit, and its points. The lowest is the first to get a bye.
type ByeRank = (u32, u64);

/// An entrant, and its claim to a seat: positive for the first, negative for the second.
pub(crate) struct Player<'a> {
    entrant: Entrant,
    record: &'a Record,
    /// The seat that it must have.
    need: i32,
    /// The one that would balance or else alternate its seats, and how strongly.
    wish: i32,
}

impl<'a> Player<'a> {
    /// `seats` has 1 for each game in the first seat and -1 for each in the second.
    pub fn new(entrant: Entrant, record: &'a Record, seats: &[i32]) -> Self {
        let balance: i32 = seats.iter().sum();
        let need = match seats {
            _ if balance.abs() >= 2 => -balance.signum(),
            [.., before, last] if before == last => -last,
            _ => 0,
        };
        Self { entrant, record, need, wish: -2 * balance - seats.last().unwrap_or(&0) }
    }

    fn bye_rank(&self) -> ByeRank {
        (self.record.unopposed, self.record.points)
    }
}

/// The games of players who are ranked best first, each by seat. The bye is last.
pub(crate) fn pair(players: &[Player], round: u32) -> Vec<Vec<Entrant>> {
    let mut pairs = Field { players, ideal: ideal_opponents(players) }.pairs();
    pairs.sort_by_key(|&[a, b]| (b == players.len(), a));
    let seated = pairs.iter().enumerate().map(|(board, &[a, b])| {
        let (a, Some(b)) = (&players[a], players.get(b)) else { return vec![players[a].entrant] };
        let turn = (board + round as usize) % 2;
        let is_a_first = (a.need, a.wish, 1 - turn) > (b.need, b.wish, turn);
        if is_a_first { vec![a.entrant, b.entrant] } else { vec![b.entrant, a.entrant] }
    });
    seated.collect()
}

/// Whom each would meet if there were no history but the byes. The last of an odd group meets the first
/// of the next.
fn ideal_opponents(players: &[Player]) -> Vec<usize> {
    let mut places: Vec<_> = (0..players.len()).collect();
    let mut ideal = vec![players.len(); players.len()];
    if players.len() % 2 == 1 {
        let bye = places.iter().rev().min_by_key(|&&place| players[place].record.unopposed);
        places.remove(bye.copied().unwrap_or(0));
    }
    let mut join = |a: usize, b: usize| (ideal[a], ideal[b]) = (b, a);
    let mut floater = None;
    for mut group in places.chunk_by(|&a, &b| players[a].record.points == players[b].record.points)
    {
        if let Some(floater) = floater {
            join(floater, group[0]);
            group = &group[1..];
        }
        let half = group.len() / 2;
        (0..half).for_each(|index| join(group[index], group[half + index]));
        floater = group.get(2 * half).copied();
    }
    ideal
}

/// The graph's vertices are the players' places, and in an odd field one more for the bye.
struct Field<'a> {
    players: &'a [Player<'a>],
    ideal: Vec<usize>,
}

impl Field<'_> {
    fn vertices(&self) -> usize {
        self.players.len().next_multiple_of(2)
    }

    fn pairs(&self) -> Vec<[usize; 2]> {
        let mut limits: Vec<_> = self.players.iter().map(Player::bye_rank).collect();
        limits.sort_unstable();
        limits.dedup();
        if self.players.len().is_multiple_of(2) {
            limits.truncate(1);
        }
        let mut largest = vec![];
        for limits in limits.chunk_by(|a, b| a.0 == b.0) {
            let strict = limits.iter().filter(|&&it| !self.must_clash(it)).map(|&it| (false, it));
            for (allows_clashes, bye_limit) in strict.chain(limits.iter().map(|&it| (true, it))) {
                let pairs = self.without_repeats(allows_clashes, bye_limit);
                if pairs.len() == self.vertices() / 2 {
                    return pairs;
                } else if pairs.len() > largest.len() {
                    largest = pairs;
                }
            }
        }
        self.with_repeats(largest)
    }

    /// Whether more than half need the same seat, which spares a search of the whole graph.
    fn must_clash(&self, bye_limit: ByeRank) -> bool {
        [-1, 1].into_iter().any(|need| {
            let needy = || self.players.iter().filter(|it| it.need == need);
            let is_odd = self.players.len() % 2 == 1;
            let has_bye = is_odd && needy().any(|it| it.bye_rank() <= bye_limit);
            needy().count() - usize::from(has_bye) > self.players.len() / 2
        })
    }

    /// A largest matching without repeats, from a graph that is widened until it is enough.
    fn without_repeats(&self, allows_clashes: bool, bye_limit: ByeRank) -> Vec<[usize; 2]> {
        let count = self.players.len();
        let is_allowed = |a: &Player, b: usize| match self.players.get(b) {
            Some(b) => {
                a.record.with(b.entrant).played == 0 && (allows_clashes || a.need * b.need <= 0)
            }
            None => a.bye_rank() <= bye_limit,
        };
        let mut reach = if count <= SMALL_FIELD { count } else { FIRST_REACH };
        loop {
            let is_near =
                |a: usize, b: usize| b == count || (b - a).min(self.ideal[a].abs_diff(b)) <= reach;
            let all = (0..self.vertices()).flat_map(|b| (0..b).map(move |a| (a, b)));
            let allowed = all.filter(|&(a, b)| is_near(a, b) && is_allowed(&self.players[a], b));
            let edges: Vec<_> = allowed.map(|(a, b)| (a, b, self.cost(a, b))).collect();
            let pairs = matching::cheapest(self.vertices(), &edges);
            if pairs.len() == self.vertices() / 2 || reach >= count {
                return pairs;
            }
            reach *= 4;
        }
    }

    /// Pairs those whom a largest matching has left over, which makes for the fewest repeats.
    fn with_repeats(&self, mut pairs: Vec<[usize; 2]>) -> Vec<[usize; 2]> {
        let paired: BTreeSet<_> = pairs.iter().flatten().copied().collect();
        let left: Vec<_> = (0..self.vertices()).filter(|it| !paired.contains(it)).collect();
        let all = (0..left.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
        let edges: Vec<_> = all.map(|(a, b)| (a, b, self.cost(left[a], left[b]))).collect();
        let repeats = matching::cheapest(left.len(), &edges);
        pairs.extend(repeats.iter().map(|pair| pair.map(|index| left[index])));
        pairs
    }

    fn cost(&self, a: usize, b: usize) -> u64 {
        let own = &self.players[a];
        let gap =
            |points: u64| GAP * (own.record.points.abs_diff(points) / (POINT / 2)).min(200).pow(2);
        let Some(other) = self.players.get(b) else {
            let lowest = self.players[b - 1].record.points;
            let places = (b - 1 - a).min(MOST_PLACES) as u64;
            return REPEAT * u64::from(own.record.unopposed) + 4 * gap(lowest) + places;
        };
        let places = (self.ideal[a].abs_diff(b) + self.ideal[b].abs_diff(a)).min(MOST_PLACES);
        REPEAT * u64::from(own.record.with(other.entrant).played)
            + CLASH * u64::from(own.need * other.need > 0)
            + gap(other.record.points)
            + SAME_WISH * u64::from(own.wish.signum() * other.wish.signum() > 0)
            + places as u64
    }
}
