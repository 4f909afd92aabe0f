//! Bradley and Terry's ratings, on Elo's scale, with intervals from a Bayesian bootstrap.

use std::{collections::BTreeMap, f64::consts::TAU};

use bastide_protocol::{Dice, Seed};
use bastide_store::Bout;

const MEAN: f64 = 1500.0;
const DRAWS: usize = 1000;

/// The ratings under which `wins[i][j]` of each over each are likeliest, by Newman's iteration.
fn fit(wins: &[Vec<f64>]) -> Vec<f64> {
    let mut strengths = vec![1.0_f64; wins.len()];
    for _ in 0..200 {
        let mut change = 0.0_f64;
        for own in 0..wins.len() {
            let (mut won, mut lost) = (0.0, 0.0);
            for (other, strength) in strengths.iter().enumerate() {
                won += wins[own][other] * strength / (strengths[own] + strength);
                lost += wins[other][own] / (strengths[own] + strength);
            }
            change = change.max((won / lost / strengths[own] - 1.0).abs());
            strengths[own] = won / lost;
        }
        if change < 1e-5 {
            break;
        }
    }
    let ratings = strengths.iter().map(|strength| 400.0 * strength.log10());
    let mean = ratings.clone().sum::<f64>() / wins.len() as f64;
    ratings.map(|rating| MEAN + rating - mean).collect()
}

fn exponential(dice: &mut Dice) -> f64 {
    -(1.0 - dice.unit()).ln()
}

/// Each entrant's rating, and the ends of its 95% interval.
///
/// The two games that a pair plays on one deck are one observation, since they share its luck. Each
/// entrant also gets Jeffreys's half of an observation each way, spread over its opponents, so that a
/// clean sweep has a finite rating.
pub fn rate(entrants: usize, bouts: &[Bout]) -> Vec<[f64; 3]> {
    let mut decks = BTreeMap::<_, [f64; 2]>::new();
    for &Bout { round, entrants: [a, b], points, .. } in bouts {
        let deck = decks.entry((round, a.min(b) as usize, a.max(b) as usize)).or_default();
        deck[usize::from(a > b)] += points / 2.0;
        deck[usize::from(a < b)] += (1.0 - points) / 2.0;
    }
    let weighed = |prior: &mut dyn FnMut() -> f64, weight: &mut dyn FnMut() -> f64| {
        let mut cell =
            |is_own| if is_own { 0.0 } else { prior().max(1e-9) / (entrants - 1) as f64 };
        let row = |own| (0..entrants).map(|other| cell(own == other)).collect();
        let mut wins: Vec<Vec<f64>> = (0..entrants).map(row).collect();
        for (&(_, a, b), points) in &decks {
            let weight = weight();
            wins[a][b] += weight * points[0];
            wins[b][a] += weight * points[1];
        }
        fit(&wins)
    };
    let [mut priors, mut weights] = [0, 1].map(|purpose| Seed::from_number(0).dice(purpose));
    // Half the square of a normal number has the gamma distribution of shape one half.
    let mut prior = || exponential(&mut priors) * (TAU * priors.unit()).cos().powi(2);
    let draws: Vec<_> =
        (0..DRAWS).map(|_| weighed(&mut prior, &mut || exponential(&mut weights))).collect();
    let rated =
        weighed(&mut || 0.5, &mut || 1.0).into_iter().enumerate().map(|(entrant, rating)| {
            let mut own: Vec<_> = draws.iter().map(|draw| draw[entrant]).collect();
            own.sort_by(f64::total_cmp);
            [rating, own[DRAWS / 40], own[DRAWS - 1 - DRAWS / 40]].map(f64::round)
        });
    rated.collect()
}

#[cfg(test)]
mod tests {
    use bastide_protocol::MatchId;

    use super::*;

    fn play(truth: &[f64], rounds: u32, dice: &mut Dice) -> Vec<Bout> {
        let bout = |(round, entrants): (u32, [u32; 2])| {
            let [a, b] = entrants.map(|it| truth[it as usize]);
            let points = f64::from(dice.chance(1.0 / (1.0 + 10_f64.powf((b - a) / 400.0))));
            Bout { round, entrants, match_id: MatchId::from_bits(0), points, lost_turns: [0; 2] }
        };
        super::super::schedule(truth.len() as u32, rounds).map(bout).collect()
    }

    #[test]
    fn the_intervals_hold_the_true_ratings_about_nineteen_times_in_twenty() {
        let (truth, dice) = ([1350.0, 1500.0, 1650.0], &mut Seed::from_number(1).dice(0));
        let rated = (0..20).flat_map(|_| rate(3, &play(&truth, 25, dice)).into_iter().zip(truth));
        let rated: Vec<_> = rated.collect();
        let held = rated.iter().filter(|([_, low, high], truth)| (low..=high).contains(&truth));
        assert!(held.count() >= 52 && rated.iter().all(|([_, low, high], _)| high - low < 160.0));
    }

    #[test]
    fn a_clean_sweep_has_a_finite_rating() {
        let [winner, loser] =
            rate(2, &play(&[9000.0, 0.0], 10, &mut Seed::from_number(1).dice(0)))[..]
        else {
            panic!()
        };
        // 10.5 to 0.5 are the odds of 529 points.
        assert_eq!([winner[0], loser[0]], [1764.0, 1236.0]);
        assert!(winner[1] > loser[2] && winner[2].is_finite());
    }
}
