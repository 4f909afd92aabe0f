//! The observations that ratings are fitted to, summed for each two entrants.

use std::collections::BTreeMap;

use crate::{
    Entrant, Format, Outcome, System,
    scoring::{Game, POINT, encounters},
};

/// A copy of what the ratings depend on, so that they can be worked out on another thread.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Results {
    /// The weight of the observations in which the lower-numbered of two scored 0, ¼, ½, ¾ and 1.
    pub(crate) pairs: BTreeMap<[Entrant; 2], [u64; 5]>,
    /// Whether the pairings depend on earlier results.
    pub(crate) pairs_like_with_like: bool,
}

pub(crate) struct Observations {
    results: Results,
    both_seats: bool,
    /// By round and pair, the half points from the only game of a meeting that has ended, if it was played.
    halves: BTreeMap<(u32, [Entrant; 2]), Option<u32>>,
}

impl Observations {
    pub fn new(format: &Format) -> Self {
        let pairs_like_with_like =
            matches!(format.system, System::Swiss { .. } | System::Arena | System::Ladder);
        let results = Results { pairs: BTreeMap::new(), pairs_like_with_like };
        Self { results, both_seats: format.both_seats, halves: BTreeMap::new() }
    }

    pub fn results(&self) -> Results {
        self.results.clone()
    }

    pub fn add(&mut self, game: &Game) {
        match game.entrants[..] {
            [a, b] if self.both_seats => self.add_half(game, [a.min(b), a.max(b)]),
            _ => self.add_whole(game),
        }
    }

    fn weight(&mut self, pair: [Entrant; 2], quarters: u32) -> &mut u64 {
        &mut self.results.pairs.entry(pair).or_default()[quarters as usize]
    }

    /// The two games of a meeting are one observation, since they share their luck. One alone is half of one.
    fn add_half(&mut self, game: &Game, pair: [Entrant; 2]) {
        let own = game.halves_of_lower();
        let other = self.halves.remove(&(game.round, pair));
        if other.is_none() {
            self.halves.insert((game.round, pair), own);
        }
        match (own, other.flatten()) {
            (Some(own), Some(other)) => {
                *self.weight(pair, 2 * other) -= POINT / 2;
                *self.weight(pair, own + other) += POINT;
            }
            (Some(own), None) => *self.weight(pair, 2 * own) += POINT / 2,
            (None, _) => {}
        }
    }

    /// Among `k` equals, a rank has the variance `(k² - 1) / 12`, and `k - 1` separate games `(k - 1) / 4`.
    /// So a heat's pairwise results each weigh `3 / (k + 1)`. A side counts as one of the `k`, and the pairs
    /// between two sides share one result's weight.
    fn add_whole(&mut self, Game { entrants, outcomes, .. }: &Game) {
        let side_of = |own: usize| {
            let is_ally = move |other: &usize| outcomes[own].against(outcomes[*other]).is_none();
            (0..outcomes.len()).filter(move |other| *other == own || is_ally(other))
        };
        let played = || (0..outcomes.len()).filter(|&seat| Outcome::is_played(outcomes[seat]));
        let sides = played().filter(|&seat| side_of(seat).next() == Some(seat)).count();
        let sizes: Vec<_> = (0..outcomes.len()).map(|seat| side_of(seat).count()).collect();
        for own in played() {
            for it in encounters(outcomes, own).filter(|it| it.is_played) {
                let pair = [entrants[own], entrants[it.seat]];
                if pair[0] < pair[1] {
                    let shares = (sides + 1) * sizes[own] * sizes[it.seat];
                    *self.weight(pair, 2 * it.halves) += 3 * POINT / shares as u64;
                }
            }
        }
    }
}
