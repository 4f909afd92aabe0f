use bastide_protocol::Dice;
use bastide_tournament::{
    Attendance::Active,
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

/// A rating from a normal distribution around 0.
fn normal(spread: f64, dice: &mut Dice) -> f64 {
    spread * ((0..12).map(|_| dice.unit()).sum::<f64>() - 6.0)
}

/// The share of intervals that hold the centred truth. A ladder is paired by its own ratings.
fn field_coverage(format: &Format, entrants: u32, spread: f64, rounds: u32, runs: u32) -> f64 {
    let (dice, mut held) = (&mut dice(1), 0);
    for _ in 0..runs {
        let truth: Vec<_> = (0..entrants).map(|_| normal(spread, dice)).collect();
        let mut host = Host::new(format.clone(), entrants);
        for round in 0..rounds {
            host.step(999, |game| race(game.iter().map(|&it| truth[it as usize]), dice));
            if format.system == System::Ladder && round % rounds.div_ceil(5) == 0 {
                for (entrant, rating) in host.tournament.results().ratings() {
                    host.tournament.set_entrant(entrant, Active, rating.points);
                }
            }
        }
        let shift = 1500.0 - truth.iter().sum::<f64>() / f64::from(entrants);
        let ratings = host.tournament.results().ratings().into_values().zip(truth);
        held += ratings.filter(|(it, truth)| (it.low..=it.high).contains(&(truth + shift))).count();
    }
    held as f64 / f64::from(runs * entrants)
}

#[test]
fn the_intervals_hold_the_true_ratings_where_like_meets_like() {
    let swiss = |rounds, seats| format(System::Swiss { rounds }, seats);
    for (format, spread, rounds) in [
        (swiss(9, 2), 200.0, 9),
        (swiss(5, 4), 400.0, 5),
        (Format { both_seats: true, ..swiss(9, 2) }, 200.0, 9),
        (format(System::Arena, 2), 50.0, 60),
        (format(System::Ladder, 2), 200.0, 10),
    ] {
        let share = field_coverage(&format, 20, spread, rounds, 30);
        println!("{:?}, {} seats: {share:.3}", format.system, format.roles.len());
        assert!((0.92..0.98).contains(&share));
    }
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
