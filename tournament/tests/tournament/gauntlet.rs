use bastide_protocol::Dice;
use bastide_tournament::{Attendance, Format, Next, Sprt, System};

use crate::host::{Host, TEST, dice, format, ranked};

const RUNS: u32 = 1000;

fn host(test: Sprt, rounds: u32, opponents: u32, both_seats: bool) -> Host {
    let format = format(System::Gauntlet { rounds, test }, 2);
    Host::new(Format { both_seats, is_simultaneous: true, ..format }, 1 + opponents)
}

struct Setting {
    name: &'static str,
    test: Sprt,
    both_seats: bool,
    draws: f64,
    /// What the first seat adds to the expected score.
    first_seat: f64,
    /// What each opponent adds to the candidate's. They sum to 0.
    opponents: &'static [f64],
}

const PLAIN: Setting = Setting {
    name: "no draws",
    test: TEST,
    both_seats: false,
    draws: 0.0,
    first_seat: 0.0,
    opponents: &[0.0],
};

/// Whether a candidate with this lead passes, and after how many meetings.
fn simulate(setting: &Setting, elo: f64, dice: &mut Dice) -> (bool, u32) {
    let mut host = host(setting.test, 100_000, setting.opponents.len() as u32, setting.both_seats);
    let mean = 1.0 / (1.0 + 10_f64.powf(-elo / 400.0));
    while host.step(8, |game| {
        let own = mean + setting.opponents[game[0].max(game[1]) as usize - 1];
        let first = setting.first_seat + if game[0] == 0 { own } else { 1.0 - own };
        let (luck, wins) = (dice.unit(), first - setting.draws / 2.0);
        assert!(wins >= 0.0 && wins + setting.draws <= 1.0);
        ranked([u32::from(luck >= wins + setting.draws), u32::from(luck < wins)])
    }) {}
    let evidence = host.tournament.evidence().unwrap();
    (evidence.has_passed.unwrap(), evidence.meetings)
}

#[test]
fn the_errors_stay_within_alpha_and_beta() {
    let settings = [
        PLAIN,
        Setting { name: "both seats", both_seats: true, draws: 0.3, first_seat: 0.1, ..PLAIN },
        Setting { name: "many draws", both_seats: true, draws: 0.85, ..PLAIN },
        Setting { name: "few games", test: Sprt { elo1: 300.0, ..TEST }, ..PLAIN },
        Setting {
            name: "uneven risks",
            test: Sprt { elo0: -50.0, elo1: 50.0, alpha: 0.02, beta: 0.2 },
            draws: 0.2,
            ..PLAIN
        },
        Setting {
            name: "mixed opponents",
            both_seats: true,
            draws: 0.1,
            opponents: &[0.3, -0.1, -0.2],
            ..PLAIN
        },
    ];
    for (seed, setting) in (0..).zip(&settings) {
        let (Sprt { elo0, elo1, alpha, beta }, dice) = (setting.test, &mut dice(seed));
        for (elo, should_pass, limit) in [(elo0, false, alpha), (elo1, true, beta)] {
            let runs: Vec<_> = (0..RUNS).map(|_| simulate(setting, elo, dice)).collect();
            let errors =
                runs.iter().filter(|it| it.0 != should_pass).count() as f64 / f64::from(RUNS);
            let meetings = runs.iter().map(|it| it.1).sum::<u32>() / RUNS;
            println!(
                "{}, lead {elo}: {errors} wrong of {limit} allowed, {meetings} meetings",
                setting.name
            );
            assert!(errors <= limit);
        }
    }
}

#[test]
fn a_run_of_equal_results_decides_no_sooner_than_its_odds_allow() {
    let verdict = |step: u32| {
        let mut host = host(TEST, 999, 1, false);
        while host.step(1, |game| ranked(game.iter().map(|it| it * step))) {}
        host.tournament.evidence().map(|it| (it.has_passed, it.meetings))
    };
    // A lead of 50 scores 0.5715, and the bound is ln 30 = 3.401. A win adds ln(0.5715 / 0.5) = 0.1336, and
    // a draw ln(0.4285 / 0.5) = -0.1542.
    assert_eq!([verdict(1), verdict(0)], [Some((Some(true), 26)), Some((Some(false), 23))]);
}

#[test]
fn games_behind_an_open_one_do_not_count_and_the_answer_stays() {
    let mut host = host(TEST, 999, 1, false);
    let slow = host.add(0, &[0, 1]);
    host.step(40, |game| ranked(game.to_vec()));
    host.step(200, |game| ranked(game.iter().map(|it| 1 - it)));
    assert_eq!(host.tournament.evidence().unwrap().meetings, 0);
    let last = host.add(241, &[0, 1]);
    host.settle(slow, &ranked([0, 1]));
    assert_eq!(host.next(9), Next::Wait);
    host.settle(last, &ranked([1, 0]));
    assert_eq!(
        (host.tournament.evidence().unwrap().has_passed, host.next(9)),
        (Some(true), Next::Over)
    );
}

#[test]
fn several_opponents_are_judged_by_whole_rounds() {
    for (rounds, opponents, meetings) in [(9, 10, 30), (1, 40, 40)] {
        let mut host = host(TEST, rounds, opponents, false);
        while host.step(1, |game| ranked(game.to_vec())) {}
        let evidence = host.tournament.evidence().unwrap();
        assert_eq!((evidence.has_passed, evidence.meetings), (Some(true), meetings));
    }
}

#[test]
fn it_stalls_without_its_candidate_or_an_opponent() {
    for away in 0..2 {
        let mut host = host(TEST, 9, 1, false);
        host.set(away, Attendance::Paused);
        assert_eq!(host.next(9), Next::Stalled(vec![]));
    }
}
