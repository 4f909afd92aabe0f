//! Ratings for any number of seats, by Weng and Lin's Bayesian approximation.

use bastide_protocol::Rating;
use skillratings::{
    MultiTeamOutcome,
    weng_lin::{WengLinConfig, WengLinRating, weng_lin_multi_team},
};

/// A rating counts as provisional while its uncertainty is above this: for about ten matches.
pub(crate) const PROVISIONAL_UNCERTAINTY: f64 = 300.0;
/// The uncertainty never falls below this, so that an old rating still follows its player.
const LEAST_UNCERTAINTY: f64 = 80.0;
/// How much one performance varies, in points.
const BETA: f64 = 250.0;

/// What is believed of a player's strength: a mean and a standard deviation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Skill {
    pub rating: f64,
    pub uncertainty: f64,
}

impl Skill {
    pub const NEW: Self = Self { rating: 1500.0, uncertainty: 500.0 };

    pub fn shown(self) -> Rating {
        let provisional = self.uncertainty > PROVISIONAL_UNCERTAINTY;
        Rating { points: self.rating.round() as i32, provisional }
    }
}

/// The skills after a match in which each player took the rank beside theirs.
pub(crate) fn after(results: &[(Skill, u32)]) -> Vec<Skill> {
    let alone = |&(Skill { rating, uncertainty }, _): &_| [WengLinRating { rating, uncertainty }];
    let teams: Vec<_> = results.iter().map(alone).collect();
    let ranks = results.iter().map(|&(_, rank)| MultiTeamOutcome::new(rank as usize));
    let ranked: Vec<_> = teams.iter().map(|team| &team[..]).zip(ranks).collect();
    let config = WengLinConfig { beta: BETA, ..WengLinConfig::new() };
    let skill = |new: WengLinRating| Skill {
        rating: new.rating,
        uncertainty: new.uncertainty.max(LEAST_UNCERTAINTY),
    };
    weng_lin_multi_team(&ranked, &config).into_iter().flatten().map(skill).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ratings_move_in_order_of_rank_and_ties_move_alike() {
        let moved = after(&[3, 1, 3, 2].map(|rank| (Skill::NEW, rank)));
        assert!(moved[1].rating > moved[3].rating && moved[3].rating > moved[0].rating);
        assert_eq!(moved[0], moved[2]);
        assert!(moved.iter().all(|skill| skill.uncertainty < Skill::NEW.uncertainty));
    }

    #[test]
    fn a_rating_stops_being_provisional_after_about_ten_even_matches() {
        let peer = |own: Skill| Skill { uncertainty: 150.0, ..own };
        let next = |&own: &Skill| Some(after(&[(own, 1), (peer(own), 1)])[0]);
        let skills = std::iter::successors(Some(Skill::NEW), next);
        let matches = skills.take_while(|skill| skill.shown().provisional).count();
        assert!((7..=14).contains(&matches), "{matches}");
    }
}
