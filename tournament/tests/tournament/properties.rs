//! What holds in every system, whoever comes and goes and in whatever order games end.

use std::collections::BTreeSet;

use bastide_protocol::Dice;
use bastide_tournament::{
    Attendance::{Active, Paused, Withdrawn},
    Format, Meeting, Next,
    Outcome::{self, Absent, Played, Unopposed},
    System, Tournament, points,
};

use crate::host::{Host, TEST, dice, format, ranked};

/// The steps in which entrants come and go. Arenas and ladders end within them.
const UNRULY_STEPS: u32 = 120;

fn disturb(host: &mut Host, dice: &mut Dice) {
    let entrants = Vec::from_iter(host.entrants.keys().copied());
    let someone = *dice.pick(&entrants).unwrap();
    match dice.below(40) {
        0 => host.set(entrants[entrants.len() - 1] + 1 + dice.below(3), Active),
        1 => host.set(someone, Paused),
        2 => host.set(someone, Withdrawn),
        3..10 => host.set(someone, Active),
        _ => {}
    }
}

fn end_a_game(host: &mut Host, is_unruly: bool, dice: &mut Dice) {
    let Some(&number) = dice.pick(&host.open) else { return };
    let entrants = host.games[number].entrants.clone();
    let comes = |&entrant: &u32| host.is_active(entrant) && !(is_unruly && dice.chance(0.01));
    let present: Vec<_> = entrants.iter().map(comes).collect();
    let is_alone = present.iter().filter(|&&it| it).count() == 1;
    let outcome = |&is_present: &bool| match is_present {
        false => Absent,
        true if is_alone => Unopposed,
        true => Played { rank: dice.below(4), side: None },
    };
    let outcomes: Vec<_> = present.iter().map(outcome).collect();
    host.settle(number, &outcomes);
    for (entrant, is_present) in entrants.into_iter().zip(present) {
        if !is_present && host.is_active(entrant) {
            host.set(entrant, Paused);
        }
    }
}

fn begin(host: &mut Host, meetings: &[Meeting], is_resting: &dyn Fn(u32) -> bool) {
    let mut busy: BTreeSet<_> =
        host.open.iter().flat_map(|&it| host.games[it].entrants.clone()).collect();
    for Meeting { round, games } in meetings {
        let (seats, format) = (games[0].len(), &host.format);
        assert_eq!(games.len(), 1 + usize::from(format.both_seats));
        assert!(seats == 1 || (format.min_seats as usize..=format.roles.len()).contains(&seats));
        if games[0].iter().all(|&it| host.is_active(it)) {
            assert!(!games[0].iter().any(|&it| is_resting(it)));
            assert!(format.is_simultaneous || games[0].iter().all(|&it| busy.insert(it)));
        } else {
            assert!(matches!(format.system, System::RoundRobin { .. }));
            assert!(games[0].iter().all(|it| host.entrants[it].0 != Paused));
        }
        games.iter().for_each(|game| _ = host.add(*round, game));
    }
}

fn assert_rebuilds(host: &Host, dice: &mut Dice) {
    let state =
        |it: &Tournament| (it.next(&|_| false, 7), it.standings(), it.evidence(), it.results());
    assert_eq!(state(&host.rebuilt(dice)), state(&host.tournament));
}

/// Each two who came share a point, and one who came takes the whole of it from one who did not.
fn assert_points_conserved(host: &Host) {
    let worth = |outcomes: &[Outcome]| {
        let (all, came) =
            (outcomes.len() as f64, outcomes.iter().filter(|&&it| it != Absent).count() as f64);
        if all == 1.0 { came } else { came * ((came - 1.0) / 2.0 + all - came) / (all - 1.0) }
    };
    let given: f64 = host.games.iter().map(|game| worth(&game.outcomes)).sum();
    let held: f64 = host.tournament.standings().iter().map(|line| line.points).sum();
    assert!((given - held).abs() < 1e-6);
}

fn run(system: System, seats: u32, entrants: u32, dice: &mut Dice) {
    let format = Format {
        min_seats: 2 + dice.below(seats - 1),
        both_seats: seats == 2 && dice.chance(0.5),
        is_simultaneous: dice.chance(0.3),
        ..format(system, seats)
    };
    let mut host = Host::new(format, entrants);
    let is_endless = matches!(system, System::Arena | System::Ladder);
    // A step of a large field has dozens of games, so fewer steps do.
    let endless_steps = if entrants > 50 { UNRULY_STEPS * 3 / 8 } else { UNRULY_STEPS };
    for step in 0..if is_endless { endless_steps } else { 100_000 } {
        let is_unruly = step < UNRULY_STEPS;
        if is_unruly {
            disturb(&mut host, dice);
        }
        let resting = if is_unruly { dice.below(4 * entrants) } else { u32::MAX };
        let is_resting = |entrant| entrant == resting;
        match host.tournament.next(&is_resting, dice.below(entrants + 1) as usize) {
            Next::Meetings(meetings) => begin(&mut host, &meetings, &is_resting),
            Next::Wait => {}
            Next::Stalled(_) if is_unruly => assert!(host.open.is_empty() && !is_endless),
            Next::Stalled(_) | Next::Over => {
                assert!(host.open.is_empty() && !is_endless);
                break;
            }
        }
        for _ in 0..dice.below(2 + host.open.len() as u32) {
            end_a_game(&mut host, is_unruly, dice);
        }
        if is_unruly && step % 37 == 5 {
            assert_rebuilds(&host, dice);
        }
        assert!(step < 99_999, "it does not end");
    }
    assert_rebuilds(&host, dice);
    assert_points_conserved(&host);
    if let System::RoundRobin { cycles } = system {
        assert_all_have_met(&host, cycles as usize * (1 + usize::from(host.format.both_seats)));
    }
}

fn assert_all_have_met(host: &Host, games: usize) {
    let size = host.entrants.keys().max().map_or(0, |&last| last as usize + 1);
    let mut met = vec![vec![0; size]; size];
    for game in &host.games {
        for &a in &game.entrants {
            game.entrants.iter().for_each(|&b| met[a as usize][b as usize] += 1);
        }
    }
    let active: Vec<_> = host.entrants.keys().filter(|&&it| host.is_active(it)).collect();
    for (index, &&a) in
        active.iter().enumerate().filter(|_| active.len() >= host.format.min_seats as usize)
    {
        for &&b in &active[..index] {
            let met = met[a as usize][b as usize];
            assert!(met == games || met > games && host.format.roles.len() > 2);
        }
    }
}

fn check(system: System, most_seats: u32) {
    for (seed, entrants) in (0..).zip((2..=13).cycle().take(120).chain([30, 31, 70, 71, 199, 200]))
    {
        let dice = &mut dice(seed);
        let is_heat = most_seats > 2 && (seed + seed / 12) % 2 == 1;
        let seats = if is_heat { most_seats - dice.below(most_seats - 2) } else { 2 };
        println!("seed {seed}");
        run(system, seats, entrants, dice);
    }
}

#[test]
fn round_robins_keep_the_rules() {
    check(System::RoundRobin { cycles: 2 }, 8);
}

#[test]
fn swisses_keep_the_rules() {
    check(System::Swiss { rounds: 9 }, 8);
}

#[test]
fn arenas_keep_the_rules() {
    check(System::Arena, 8);
}

#[test]
fn ladders_keep_the_rules() {
    check(System::Ladder, 8);
}

#[test]
fn gauntlets_keep_the_rules() {
    check(System::Gauntlet { rounds: 30, test: TEST }, 2);
}

#[test]
fn roles_are_taken_in_turn() {
    let systems = [
        System::RoundRobin { cycles: 12 },
        System::Swiss { rounds: 24 },
        System::Arena,
        System::Ladder,
    ];
    for (system, seats) in systems.into_iter().flat_map(|it| [(it, 2), (it, 4)]) {
        let (mut host, dice) = (Host::new(format(system, seats), 16), &mut dice(1));
        (0..24).for_each(|_| _ = host.step(99, |game| ranked(game.iter().map(|_| dice.below(9)))));
        for seats in (0..16).map(|entrant| host.seats(entrant)) {
            assert!(
                seats.iter().max().unwrap() - seats.iter().min().unwrap() <= 4,
                "{system:?} {seats:?}"
            );
        }
    }
}

#[test]
fn a_role_with_one_seat_goes_round() {
    let mut host = Host::new(Format { roles: vec![0, 1, 1, 1], ..format(System::Arena, 4) }, 4);
    (0..8).for_each(|_| _ = host.step(1, |_| ranked(0..4)));
    assert!((0..4).all(|entrant| host.seats(entrant)[0] == 2));
}

#[test]
fn heats_are_as_equal_as_can_be() {
    let sizes = |min_seats, entrants| -> Vec<_> {
        let host =
            Host::new(Format { min_seats, ..format(System::Swiss { rounds: 1 }, 8) }, entrants);
        host.meetings(0).iter().map(|meeting| meeting.games[0].len()).collect()
    };
    assert_eq!(
        [sizes(2, 9), sizes(5, 9), sizes(2, 17), sizes(5, 4)],
        [&[5, 4][..], &[8, 1], &[6, 6, 5], &[]]
    );
}

#[test]
fn points_are_the_share_of_opponents_beaten() {
    let allied = |rank, side| Played { rank, side: Some(side) };
    assert_eq!(points(&ranked([0, 1, 1])), [1.0, 0.25, 0.25]);
    assert_eq!(points(&[allied(0, 0), allied(2, 0), allied(1, 1)]), [1.0, 0.0, 0.5]);
    assert_eq!(points(&[allied(0, 0), allied(1, 1), Absent]), [1.0, 0.5, 0.0]);
    assert_eq!([points(&[Absent, Absent]), points(&[Unopposed, Absent])], [[0.0, 0.0], [1.0, 0.0]]);
}

#[test]
fn odd_calls_do_no_harm() {
    let (rounds, test) = (u32::MAX, TEST);
    let systems = [
        System::RoundRobin { cycles: 3 },
        System::Swiss { rounds },
        System::Gauntlet { rounds, test },
        System::Arena,
        System::Ladder,
    ];
    for seed in 0..500 {
        let dice = &mut dice(seed);
        let format = Format {
            min_seats: dice.below(6),
            both_seats: dice.chance(0.5),
            is_simultaneous: dice.chance(0.5),
            ..format(systems[seed as usize % 5], dice.below(5))
        };
        println!("seed {seed}");
        let mut tournament = Tournament::new(format);
        for number in 0..60 {
            let attendance = *dice.pick(&[Active, Active, Paused, Withdrawn]).unwrap();
            tournament.set_entrant(
                dice.below(6),
                attendance,
                *dice.pick(&[0.0, f64::NAN]).unwrap(),
            );
            let entrants: Vec<_> = (0..dice.below(4)).map(|_| dice.below(8)).collect();
            let round = if number == 55 { u32::MAX } else { dice.below(3) };
            tournament.add_game((number + dice.below(2)).into(), round, &entrants);
            for _ in 0..9 {
                let played =
                    Played { rank: dice.below(2), side: dice.chance(0.5).then(|| dice.below(2)) };
                let outcomes = [played, played, Absent, Unopposed];
                let outcomes: Vec<_> =
                    (0..dice.below(4)).map(|_| *dice.pick(&outcomes).unwrap()).collect();
                tournament.settle((number + 1).saturating_sub(dice.below(3)).into(), &outcomes);
            }
            _ = (tournament.next(&|_| false, 5), tournament.standings(), tournament.evidence());
        }
        if seed < 20 {
            assert!(
                tournament.results().ratings().values().all(|it| (it.high - it.low).is_finite())
            );
        }
    }
}
