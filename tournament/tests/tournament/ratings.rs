use bastide_protocol::Dice;
use bastide_tournament::{
    Format,
    Outcome::{Absent, Unopposed},
    Rating, System,
};

use crate::host::{Host, dice, format, race, ranked};

fn both_seats(cycles: u32) -> Format {
    Format { both_seats: true, ..format(System::RoundRobin { cycles }, 2) }
}

fn rate(format: Format, truth: &[f64], dice: &mut Dice) -> Vec<Rating> {
    let mut host = Host::new(format, truth.len() as u32);
    while host.step(999, |game| race(game.iter().map(|&it| truth[it as usize]), dice)) {}
    host.tournament.results().ratings().into_values().collect()
}

/// The share of intervals that hold the truth, and the widest, for entrants from 1350 to 1650.
fn coverage(format: &Format, entrants: u32, runs: u32) -> (f64, f64) {
    let truth: Vec<_> =
        (0..entrants).map(|it| 1350.0 + f64::from(300 * it) / f64::from(entrants - 1)).collect();
    let dice = &mut dice(1);
    let rated: Vec<_> = (0..runs)
        .flat_map(|_| rate(format.clone(), &truth, dice).into_iter().zip(&truth))
        .collect();
    let held = rated.iter().filter(|(it, truth)| (it.low..=it.high).contains(truth)).count();
    let share = held as f64 / rated.len() as f64;
    println!("{entrants} entrants, {} seats, {:?}: {share:.3}", format.roles.len(), format.system);
    (share, rated.iter().map(|(it, _)| it.high - it.low).fold(0.0, f64::max))
}

#[test]
fn the_intervals_hold_the_true_ratings_about_nineteen_times_in_twenty() {
    let (share, widest) = coverage(&both_seats(25), 3, 100);
    assert!((0.91..0.99).contains(&share) && widest < 160.0, "{widest}");
    let heats = format(System::RoundRobin { cycles: 20 }, 6);
    let large = format(System::RoundRobin { cycles: 1 }, 2);
    for (format, entrants, runs) in [(heats, 6, 50), (large, 50, 6)] {
        assert!((0.91..0.99).contains(&coverage(&format, entrants, runs).0));
    }
}

#[test]
fn after_a_short_swiss_they_hold_them_only_about_three_times_in_four() {
    assert!(coverage(&format(System::Swiss { rounds: 9 }, 2), 20, 10).0 > 0.7);
}

#[test]
fn a_clean_sweep_has_a_finite_rating() {
    let [winner, loser] = rate(both_seats(10), &[9000.0, 0.0], &mut dice(1))[..] else { panic!() };
    // 10.5 to 0.5 are the odds of 529 points.
    assert_eq!([winner.points, loser.points], [1764.0, 1236.0]);
    assert!(winner.low > loser.high && winner.high.is_finite());
}

#[test]
fn forfeits_and_byes_rate_nobody() {
    let mut host = Host::new(format(System::Swiss { rounds: 3 }, 2), 3);
    host.play(0, &[0, 1], &[Unopposed, Absent]);
    host.play(0, &[2], &[Unopposed]);
    assert!(host.tournament.results().ratings().is_empty());
    host.play(1, &[0, 2], &ranked([0, 0]));
    let ratings = host.tournament.results().ratings();
    assert_eq!(
        Vec::from_iter(ratings.iter().map(|(&it, rating)| (it, rating.points))),
        [(0, 1500.0), (2, 1500.0)]
    );
}
