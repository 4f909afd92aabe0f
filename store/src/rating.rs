//! Ratings for any number of seats and sides, by the Plackett-Luce model.
//!
//! The model draws the places one after another, each side with odds in proportion to
//! `exp(strength / scale)`. A match moves each player by one Newton step on its likelihood, as Glicko
//! does for two, so a large field tells more than a duel and does not multiply the move.

use std::f64::consts::{LN_10, PI};

use bastide_protocol::Rating;
use serde::Serialize;

/// A rating is provisional until it rests on so many matches.
pub(crate) const PROVISIONAL_MATCHES: u32 = 10;
/// The uncertainty never falls below this, so that an old rating still follows its player.
const LEAST_UNCERTAINTY: f64 = 60.0;
/// One step overshoots after a great upset, so none is longer than this.
const LONGEST_MOVE: f64 = 400.0;
/// Elo's: 400 points are odds of ten to one.
const SCALE: f64 = 400.0 / LN_10;

/// What is believed of a player's strength: a mean and a standard deviation, from so many matches.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Skill {
    pub(crate) rating: f64,
    pub(crate) uncertainty: f64,
    pub(crate) matches: u32,
}

impl Skill {
    /// A newcomer's.
    pub const NEW: Self = Self { rating: 1500.0, uncertainty: 350.0, matches: 0 };

    /// As players see it.
    pub fn shown(self) -> Rating {
        let provisional = self.matches < PROVISIONAL_MATCHES;
        Rating { points: self.rating.round() as i32, provisional }
    }
}

/// Where a seat came, and for which side, unless it played for itself.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    pub rank: u32,
    pub side: Option<u32>,
}

/// How a seat did against its opponents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Outcome {
    Won,
    /// It shares first place with an opponent.
    Drawn,
    Lost,
    Unopposed,
}

fn are_allies(places: &[Place], a: usize, b: usize) -> bool {
    a == b || (places[a].side.is_some() && places[a].side == places[b].side)
}

pub(crate) fn outcome(places: &[Place], own: usize) -> Outcome {
    let opponents = (0..places.len()).filter(|&other| !are_allies(places, own, other));
    match (places[own].rank, opponents.map(|other| places[other].rank).min()) {
        (_, None) => Outcome::Unopposed,
        (1, Some(1)) => Outcome::Drawn,
        (1, _) => Outcome::Won,
        _ => Outcome::Lost,
    }
}

/// Allies as one: the mean of their strengths, and the best of their ranks.
#[derive(Clone)]
struct Side {
    members: Vec<usize>,
    rating: f64,
    variance: f64,
    rank: u32,
}

fn sides(skills: &[Skill], places: &[Place]) -> Vec<Side> {
    let seats = 0..places.len();
    let allies = |own| seats.clone().filter(|&it| are_allies(places, own, it)).collect::<Vec<_>>();
    let groups = seats.clone().map(|own| (own, allies(own))).filter(|(own, all)| all[0] == *own);
    let side = |(_, members): (usize, Vec<usize>)| {
        let (count, each) = (members.len() as f64, members.iter());
        Side {
            rating: each.clone().map(|&it| skills[it].rating).sum::<f64>() / count,
            variance: each.clone().map(|&it| (skills[it].uncertainty / count).powi(2)).sum(),
            rank: each.map(|&it| places[it].rank).min().unwrap_or_default(),
            members,
        }
    };
    groups.map(side).collect()
}

/// The slope and the curvature of the log-likelihood of the ranks, in the strength of side `own`.
fn evidence(sides: &[Side], own: usize) -> (f64, f64) {
    let others = sides.iter().map(|side| side.variance).sum::<f64>() - sides[own].variance;
    let variance = sides[own].variance + others / (sides.len() - 1).max(1) as f64;
    // Doubt about the strengths flattens the odds.
    let scale = (SCALE.powi(2) + 3.0 * variance / PI.powi(2)).sqrt();
    let (mut slope, mut curvature) = (0.0, 0.0);
    for (index, drawn) in sides.iter().enumerate().filter(|(_, it)| it.rank <= sides[own].rank) {
        let left = sides.iter().filter(|side| side.rank >= drawn.rank);
        let odds = left.map(|side| ((side.rating - sides[own].rating) / scale).exp()).sum::<f64>();
        let tied = sides.iter().filter(|side| side.rank == drawn.rank).count() as f64;
        slope += (f64::from(index == own) - odds.recip()) / tied;
        curvature += odds.recip() * (1.0 - odds.recip()) / tied;
    }
    (slope / scale, curvature / scale.powi(2))
}

/// The skills after a match. Allies are never compared with each other, and one who gave up is rated
/// as if the whole side had.
pub(crate) fn after(skills: &[Skill], places: &[Place]) -> Vec<Skill> {
    let (mut after, sides) = (skills.to_vec(), sides(skills, places));
    for (own, side) in sides.iter().enumerate() {
        for &member in &side.members {
            let mut sides = sides.clone();
            sides[own].rank = places[member].rank;
            let ((slope, curvature), share) =
                (evidence(&sides, own), (side.members.len() as f64).recip());
            let skill = &mut after[member];
            let variance = (skill.uncertainty.powi(-2) + curvature * share.powi(2)).recip();
            skill.rating += (variance * slope * share).clamp(-LONGEST_MOVE, LONGEST_MOVE);
            skill.uncertainty = variance.sqrt().max(LEAST_UNCERTAINTY);
            skill.matches += 1;
        }
    }
    after
}

#[cfg(test)]
mod tests;
