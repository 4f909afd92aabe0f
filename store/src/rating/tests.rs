//! Single matches, and simulated leagues of known strength.

use bastide_protocol::{Dice, Seed};

use super::*;

fn alone(ranks: impl IntoIterator<Item = u32>) -> Vec<Place> {
    ranks.into_iter().map(|rank| Place { rank, side: None }).collect()
}

fn moves(places: &[Place]) -> Vec<f64> {
    let after = after(&vec![Skill::NEW; places.len()], places);
    after.iter().map(|skill| (skill.rating - Skill::NEW.rating).round()).collect()
}

#[test]
fn ratings_move_in_order_of_rank_and_ties_move_alike() {
    let moved = moves(&alone([3, 1, 3, 2]));
    assert!(moved[1] > moved[3] && moved[3] > moved[0] && moved[0] == moved[2], "{moved:?}");
    assert_eq!(moves(&alone([1, 1, 1])), [0.0; 3]);
}

#[test]
fn allies_share_a_duels_move_and_one_who_gives_up_gains_nothing() {
    let mission = |ranks: [u32; 3]| {
        [0, 1, 2].map(|seat| Place { rank: ranks[seat], side: Some(u32::from(seat == 1)) })
    };
    let won = moves(&mission([1, 3, 1]));
    assert!(won[0] > 0.0 && won[0] == won[2] && won[1] < -won[0], "{won:?}");
    assert_eq!(moves(&mission([1, 2, 3]))[..2], won[..2]);
    assert!(moves(&mission([1, 2, 3]))[2] < 0.0);
    assert_eq!(moves(&mission([2, 1, 3]))[0], moves(&mission([2, 1, 2]))[0]);

    let outcomes = |places: &[Place]| [0, 1, 2].map(|own| outcome(places, own));
    assert_eq!(outcomes(&mission([1, 3, 1])), [Outcome::Won, Outcome::Lost, Outcome::Won]);
    assert_eq!(outcomes(&alone([1, 3, 1])), [Outcome::Drawn, Outcome::Lost, Outcome::Drawn]);
    assert_eq!(outcome(&alone([1]), 0), Outcome::Unopposed);
}

#[test]
fn the_greatest_upset_moves_a_newcomer_no_further_than_the_limit() {
    for (others, rank) in [(3500.0, 0), (-500.0, 99)] {
        let mut skills = vec![Skill { rating: others, uncertainty: 60.0, matches: 100 }; 16];
        skills[0] = Skill::NEW;
        let moved = after(&skills, &alone([rank].into_iter().chain(1..16)))[0];
        assert_eq!((moved.rating - Skill::NEW.rating).abs(), LONGEST_MOVE);
    }
}

fn normal(dice: &mut Dice) -> f64 {
    (-2.0 * (1.0 - dice.unit()).ln()).sqrt() * (2.0 * PI * dice.unit()).cos()
}

/// The skills after so many matches each, in random groups, and the longest move of a newcomer. A
/// performance is a strength and normal noise of 200 points, which is not the model's own assumption.
fn league(strengths: &[f64], seats: usize, rounds: u32, dice: &mut Dice) -> (Vec<Skill>, f64) {
    let (mut skills, mut longest) = (vec![Skill::NEW; strengths.len()], 0.0_f64);
    for round in 0..rounds {
        let mut players: Vec<_> = (0..strengths.len()).collect();
        dice.shuffle(&mut players);
        for group in players.chunks(seats) {
            let shown: Vec<_> =
                group.iter().map(|&it| strengths[it] + 200.0 * normal(dice)).collect();
            let rank = |own: &f64| 1 + shown.iter().filter(|other| *other > own).count() as u32;
            let before: Vec<_> = group.iter().map(|&it| skills[it]).collect();
            for (&player, new) in group.iter().zip(after(&before, &alone(shown.iter().map(rank)))) {
                longest = longest.max((new.rating - skills[player].rating).abs());
                assert!(round > 0 || new.shown().provisional);
                skills[player] = new;
            }
        }
    }
    (skills, longest)
}

fn spearman(a: &[f64], b: &[f64]) -> f64 {
    let rank = |all: &[f64], own: usize| all.iter().filter(|&&it| it < all[own]).count() as f64;
    let squares = (0..a.len()).map(|own| (rank(a, own) - rank(b, own)).powi(2)).sum::<f64>();
    1.0 - 6.0 * squares / (a.len() * (a.len().pow(2) - 1)) as f64
}

#[test]
fn leagues_of_any_size_of_match_find_the_true_order() {
    let strengths: Vec<_> =
        (0..48).map(|player| 1000.0 + 1000.0 * f64::from(player) / 47.0).collect();
    for seats in [2, 6, 16] {
        let (mut correlations, mut longest) = (Vec::new(), 0.0_f64);
        for seed in 0..20 {
            let (skills, moved) =
                league(&strengths, seats, 30, &mut Seed::from_number(seed).dice(0));
            let ratings: Vec<_> = skills.iter().map(|skill| skill.rating).collect();
            correlations.push(spearman(&strengths, &ratings));
            longest = longest.max(moved);
            assert!(skills.iter().all(|skill| !skill.shown().provisional));
        }
        correlations.sort_by(f64::total_cmp);
        let (least, median) = (correlations[0], correlations[10]);
        println!("{seats} seats: median {median:.3}, least {least:.3}, longest move {longest:.0}");
        assert!(least > 0.9 && longest <= 600.0, "{seats} seats: {least}, {longest}");
    }
}

#[test]
fn a_bot_that_wins_all_its_duels_heads_the_table() {
    for seed in 0..20 {
        let strengths = [9000.0, 1900.0, 1700.0, 1500.0, 1300.0, 1100.0];
        let (skills, _) = league(&strengths, 2, 40, &mut Seed::from_number(seed).dice(0));
        assert!(!skills[0].shown().provisional);
        assert!(skills[1..].iter().all(|other| other.rating < skills[0].rating), "seed {seed}");
    }
}
